"""Tables as CSV. A spreadsheet must take users' text as text, and each row carries the study's notes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.report.spreadsheets import GUARD, as_spreadsheet_text
from emofuse.study.names import SIMULATED

SIMULATION_NOTE = "Simulated word errors, not a recogniser's."
TEXT_COLUMNS = """against balancing classifier column comparison condition feature fold group hypothesis id kernel kind
label layers method note options predicted reason recogniser reference remark role source speaker split system training
value verdict words""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Notes:
    """What a reader must know before trusting a number."""

    study: tuple[str, ...] = ()
    by_system: Mapping[str, str] = field(default_factory=dict)


def write_table(table: pd.DataFrame, path: str | Path, notes: Notes) -> None:
    """An infinite beam, which stands for none, is left empty."""
    table = table.reset_index(drop=True)
    note = pd.Series(" ".join(notes.study), table.index, dtype=str)
    if "recogniser" in table:
        simulated = table.recogniser == SIMULATED
        note = note.mask(simulated, " ".join([*notes.study, SIMULATION_NOTE]))
        if "beam" in table and simulated.any():
            table = table.assign(beam=table.beam.mask(simulated), target_wa=table.beam.where(simulated))
    if "system" in table:
        for system, own in notes.by_system.items():
            note = note.mask(table.system == system, " ".join([*notes.study, own]))
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].astype(str).map(as_spreadsheet_text, na_action="ignore")
    numbers = table.select_dtypes("float").columns
    table[numbers] = table[numbers].replace(np.inf, np.nan).round(4) + 0.0  # adding 0 turns -0 into 0
    if note.any():
        table["note"] = note
    table.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def write_tables(tables: Mapping[str, pd.DataFrame], paths: Mapping[str, str], notes: Notes) -> None:
    for name, table in tables.items():
        write_table(table, paths[name], notes)


def read_table(path: str | Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(TEXT_COLUMNS):
        table[name] = table[name].fillna("").str.removeprefix(GUARD)
    return table
