"""A user's own table of features, such as eGeMAPS, which joins the others as one more group."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.corpus.manifest import COLUMNS
from emofuse.corpus.table import Table
from emofuse.errors import InputError, listing, raise_problems

MISSING = ("", "na", "nan", "n/a", "none", "null", "?")
# Beside the features, such a table often repeats what is known of the utterance, the label among it.
NOT_FEATURES = {*COLUMNS, "", "class", "emotion", "file", "name"}
MOST_FEATURES = 20_000


def read_user_features(path: Path, ids: Iterable[str] | None = None) -> pd.DataFrame:
    """The numbers by id, for each of `ids` if they are given. An empty cell is a missing value."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such table of features.")
    table = Table(path, required=["id"], exact_headings=True)
    columns = {key: heading for key, heading in zip(table.keys, table.headings, strict=True) if key not in NOT_FEATURES}
    if not 0 < len(columns) <= MOST_FEATURES:
        raise InputError(
            f"{path}, line {table.header_line}: it needs from 1 to {MOST_FEATURES:,} columns of features beside `id`."
        )
    rows, problems = {}, table.problems
    for place, row in table.rows():
        if row["id"] in rows:
            problems.append(f"{place}: '{row['id']}' has a row already.")
        try:
            rows[row["id"]] = np.array([_number(row[key], table.separator) for key in columns], np.float32)
        except ValueError as error:
            problems.append(f"{place}: {error}.")
            rows[row["id"]] = np.zeros(len(columns), np.float32)
    wanted = list(rows if ids is None else ids)
    if missing := [name for name in wanted if name not in rows]:
        problems.append(f"{path}: {len(missing)} utterances have no row: {listing(missing)}.")
    raise_problems(problems)
    return pd.DataFrame([rows[name] for name in wanted], pd.Index(wanted, name="id"), list(columns.values()))


def _number(cell: str, separator: str) -> float:
    if cell.lower() in MISSING:
        return np.nan
    try:
        number = float(cell if separator == "," else cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"'{cell}' is not a number") from None
    return number if abs(number) < 1e30 else np.nan
