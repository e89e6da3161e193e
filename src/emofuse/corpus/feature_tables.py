"""A user's own table of features, such as eGeMAPS."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.audio.clips import Clip
from emofuse.corpus.cells import seconds_in
from emofuse.corpus.columns import ALIASES, COLUMNS
from emofuse.corpus.recordings import RecordingIndex
from emofuse.corpus.table import Table, heading_key
from emofuse.runtime.errors import InputError, listing, raise_problems

MISSING = ("", "na", "nan", "n/a", "none", "null", "?")
NAMING = ("id", "file", "path", "name")  # openSMILE writes `file` from Python, and `name` from its command
# Beside the features, such a table often repeats what is known of the utterance, the label among it.
NOT_FEATURES = {*COLUMNS, *NAMING, "", "class", "emotion", "frametime", "frameindex"} - {"duration"}
MOST_FEATURES = 20_000
FEWEST_TO_COUNT = 12  # rows; fewer can rise by chance
ROWS_PER_LABEL_VALUE = 5  # a column with more distinct values than this allows is a measurement
TIME_TOLERANCE_SECONDS = 0.02


@dataclass(frozen=True)
class _Row:
    place: str
    name: str
    start: float | None
    end: float | None
    values: np.ndarray


def read_user_features(path: Path) -> pd.DataFrame:
    """The numbers under each row's own name."""
    _, headings, rows = _read(path, None)
    return _frame([(row.name, row) for row in rows], headings, [])


def features_of_clips(path: Path, clips: Sequence[Clip], encoding: str | None) -> pd.DataFrame:
    """The numbers by id, in the file's order. A row names its utterance, or its file with any `start` and `end`."""
    naming, headings, rows = _read(path, encoding)
    ids, recordings, owned = {clip.id for clip in clips}, RecordingIndex(clips), []
    for row in rows:
        if naming == "id" or (row.name in ids and not recordings.clips_of(row.name)):
            owned.append((row.name, row))
        elif len(owners := [clip for clip in recordings.clips_of(row.name) if _is_row_of(row, clip)]) == 1:
            owned.append((owners[0].id, row))
    problems = []
    if missing := sorted(ids - {name for name, _ in owned}):
        how = "by its `id`" if naming == "id" else f"by its `{naming}`, and a part of a file by `start` and `end` too"
        problems.append(f"{path}: {len(missing)} utterances have no row: {listing(missing)}. Each is found {how}.")
    return _frame(owned, headings, problems)


def _is_row_of(row: _Row, clip: Clip) -> bool:
    """Every row of a file belongs to a clip that is all of it, so that frames do not pass for the whole."""
    if clip.start is None and clip.end is None:
        return True
    ends = [(row.start or 0, clip.start or 0), (row.end or math.inf, clip.end or row.end or math.inf)]
    return all(math.isclose(*pair, abs_tol=TIME_TOLERANCE_SECONDS) for pair in ends)


def _read(path: Path, encoding: str | None) -> tuple[str, list[str], list[_Row]]:
    """The column that names the rows, the features' headings, and the rows. An empty cell is a missing value."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such table of features.")
    table = Table(path, ["id"], encoding, exact_headings=True, aliases={"id": NAMING})
    columns = {key: heading for key, heading in zip(table.keys, table.headings, strict=True) if key not in NOT_FEATURES}
    if not 0 < len(columns) <= MOST_FEATURES:
        raise InputError(
            f"{path}, line {table.header_line}: it needs from 1 to {MOST_FEATURES:,} columns of features beside `id`."
        )
    naming, rows = next(key for key in NAMING if key in table.keys), []
    not_numbers: dict[int, list[str]] = {}
    for place, cells in table.rows():
        values = np.full(len(columns), np.nan, np.float32)
        for column, key in enumerate(columns):
            try:
                values[column] = number_in(cells[key], table.separator)
            except ValueError as error:
                not_numbers.setdefault(column, []).append(f"{place}: {error}.")
        try:
            start, end = (None if naming == "id" else seconds_in(cells.get(key, ""), key) for key in ("start", "end"))
        except ValueError as error:
            table.problems.append(f"{place}: {error}")
        else:
            name = cells[naming].strip("'") if naming == "name" else cells[naming]
            rows.append(_Row(place, name, start, end, values))
    # A column of remarks has no number at all, and is then no feature.
    mixed = [column for column in not_numbers if any(np.isfinite(row.values[column]) for row in rows)]
    raise_problems(table.problems + [problem for column in mixed for problem in not_numbers[column]])
    return naming, list(columns.values()), rows


def _frame(owned: Sequence[tuple[str, _Row]], headings: list[str], problems: list[str]) -> pd.DataFrame:
    values, repeated = {}, []
    for name, row in owned:
        if name in values:
            repeated.append(f"{row.place}: '{name}' has a row already.")
        values[name] = row.values
    raise_problems(problems + repeated)
    return pd.DataFrame(list(values.values()), pd.Index(list(values), name="id"), headings)


def bookkeeping_columns(features: pd.DataFrame, listed_ids: list[str]) -> list[str]:
    """Those that count the rows, repeat the manifest or hold no number.

    In a corpus sorted by label, a row's number tells its label.
    """
    in_corpus_order = features.loc[[name for name in listed_ids if name in features.index]]
    described = {*ALIASES["speaker"], *ALIASES["label"], "starttime", "endtime"}
    return [
        name
        for name, column in features.items()
        if heading_key(str(name)) in described
        or column.isna().all()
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


def number_in(cell: str, separator: str) -> float:
    if cell.lower() in MISSING:
        return np.nan
    try:
        number = float((cell if separator == "," else cell.replace(",", ".")).replace("\u2212", "-"))
    except ValueError:
        raise ValueError(f"'{cell}' is not a number") from None
    return number if abs(number) < 1e30 else np.nan
