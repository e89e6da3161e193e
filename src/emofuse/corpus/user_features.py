"""A user's own table of features, such as eGeMAPS."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.corpus.columns import ALIASES, COLUMNS
from emofuse.corpus.table import Table, heading_key
from emofuse.errors import InputError, listing, raise_problems

MISSING = ("", "na", "nan", "n/a", "none", "null", "?")
# Beside the features, such a table often repeats what is known of the utterance, the label among it.
NOT_FEATURES = {*COLUMNS, "", "class", "emotion", "file", "name"} - {"duration"}
MOST_FEATURES = 20_000
FEWEST_TO_COUNT = 12  # rows; fewer can rise by chance
ROWS_PER_LABEL_VALUE = 5  # a column with more distinct values than this allows is a measurement


def read_user_features(path: Path, ids: Iterable[str] | None = None, encoding: str | None = None) -> pd.DataFrame:
    """The numbers by id, in the file's order. Each of `ids` must have a row. An empty cell is a missing value."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such table of features.")
    table = Table(path, ["id"], encoding, exact_headings=True)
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
    if missing := [name for name in (() if ids is None else ids) if name not in rows]:
        problems.append(f"{path}: {len(missing)} utterances have no row: {listing(missing)}.")
    raise_problems(problems)
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="id"), list(columns.values()))


def bookkeeping_columns(features: pd.DataFrame, listed_ids: list[str]) -> list[str]:
    """Those that count the rows or repeat the manifest. In a corpus sorted by label, a row's number tells its label."""
    in_corpus_order = features.loc[[name for name in listed_ids if name in features.index]]
    described = {*ALIASES["speaker"], *ALIASES["label"], "starttime", "endtime"}
    return [
        name
        for name, column in features.items()
        if heading_key(str(name)) in described
        or _counts_rows(column.to_numpy(float), must_be_whole=True)
        or _counts_rows(in_corpus_order[name].to_numpy(float), must_be_whole=False)
    ]


def check_no_label(path: Path, features: pd.DataFrame, labels: pd.Series) -> None:
    """A table of features often repeats the label under some other heading."""
    coded = features.loc[labels.index]
    coded = coded.loc[:, coded.nunique() * ROWS_PER_LABEL_VALUE <= len(labels)]
    if leaks := [name for name in coded if labels.groupby(coded[name], dropna=False).nunique().max() == 1]:
        raise InputError(f"{path}: the column {listing(leaks)} gives the label away. Remove it.")


def _counts_rows(values: np.ndarray, must_be_whole: bool) -> bool:
    """A counter may have gaps, start again, or have been shuffled with its rows."""
    values = values[np.isfinite(values)]
    if len(values) < FEWEST_TO_COUNT:
        return False
    steps, whole = np.diff(values), bool((values == values.round()).all())
    one_way = (steps > 0).all() or (steps < 0).all()
    usual = np.median(steps)
    even_steps = usual != 0 and np.isclose(steps, usual, rtol=1e-2).mean() >= 0.7
    each_once = whole and len(np.unique(values)) == len(values) and np.ptp(values) < 2 * len(values)
    return bool((one_way and (whole or not must_be_whole)) or even_steps or each_once)


def _number(cell: str, separator: str) -> float:
    if cell.lower() in MISSING:
        return np.nan
    try:
        number = float(cell if separator == "," else cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"'{cell}' is not a number") from None
    return number if abs(number) < 1e30 else np.nan
