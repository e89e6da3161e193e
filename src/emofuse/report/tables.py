"""Tables as CSV. A spreadsheet must take users' text as text, and each row carries the study's notes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.study.stages import SIMULATED

SIMULATION_NOTE = "Simulated word errors, not a recogniser's."
# What a spreadsheet would run as a formula. A plain number such as -1 is harmless.
FORMULA = re.compile(r"^(?=['=+\-@\t\r])(?![-+]?\d+(?:\.\d+)?$)")
TEXT_COLUMNS = [
    "balancing",
    "classifier",
    "column",
    "comparison",
    "feature",
    "fold",
    "group",
    "id",
    "kernel",
    "label",
    "method",
    "note",
    "predicted",
    "reason",
    "recogniser",
    "speaker",
    "split",
    "system",
    "training",
    "value",
    "verdict",
    "words",
]


def as_spreadsheet_text(text: str) -> str:
    return FORMULA.sub("'", text)


def write_table(table: pd.DataFrame, path: str | Path, notes: Sequence[str]) -> None:
    """An infinite beam, which stands for none, is left empty."""
    table = table.reset_index(drop=True)
    note = pd.Series(" ".join(notes), table.index, dtype=str)
    if "recogniser" in table:
        simulated = table.recogniser == SIMULATED
        note = note.mask(simulated, " ".join([*notes, SIMULATION_NOTE]))
        if "beam" in table and simulated.any():
            table = table.assign(beam=table.beam.mask(simulated), target_wa=table.beam.where(simulated))
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].astype(str).map(as_spreadsheet_text, na_action="ignore")
    numbers = table.select_dtypes("float").columns
    table[numbers] = table[numbers].replace(np.inf, np.nan).round(4) + 0.0  # adding 0 turns -0 into 0
    if note.any():
        table["note"] = note
    table.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def write_tables(tables: Mapping[str, pd.DataFrame], paths: Mapping[str, str], notes: Sequence[str]) -> None:
    for name, table in tables.items():
        write_table(table, paths[name], notes)


def read_table(path: str | Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(TEXT_COLUMNS):
        table[name] = table[name].fillna("").str.removeprefix("'")
    return table
