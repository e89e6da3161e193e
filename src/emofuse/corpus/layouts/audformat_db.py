"""A database in audEERING's audformat."""

import fnmatch
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.cells import SPLIT_ROLES
from emofuse.corpus.listing import Entry, Listing
from emofuse.runtime.errors import InputError, listing, suggestion
from emofuse.study.settings import CorpusSettings

DEFAULT_SCHEMES = {"label": "emotion", "speaker": "speaker", "transcript": "transcription"}


def read_audformat(folder: Path, settings: CorpusSettings) -> Listing | None:
    """`corpus.columns` may name other columns for the label, the speaker and the transcript.

    `corpus.labels` may name the tables that give the labels, with `*` for any text.
    """
    if not (folder / "db.yaml").is_file():
        return None
    import audformat  # slow to import, and seldom needed

    names = DEFAULT_SCHEMES | settings.columns
    if not list(folder.glob("db.*.csv")) + list(folder.glob("db.*.parquet")) or list(folder.glob("db.*.pkl")):
        raise InputError(
            f"{folder}: the tables must be CSV or Parquet. Move any pickles away: loading one can run code."
        )
    try:
        database = audformat.Database.load(str(folder), load_data=True)
    except Exception as error:  # audformat passes on whatever YAML and pandas raise
        raise InputError(f"{folder / 'db.yaml'}: audformat cannot read this database: {error}") from error
    holders = [name for name, table in database.tables.items() if names["label"] in table.columns]
    chosen = fnmatch.filter(holders, settings.labels or "*")
    if holders and not chosen:
        raise InputError(
            f"`corpus.labels`: no table of {folder} has that name. {suggestion(str(settings.labels), holders)}"
        )
    labels = _column(database, names["label"], chosen)
    speakers, texts = (_column(database, names[name], database.tables) for name in ("speaker", "transcript"))
    if len(chosen) > 1 and any(len({label for label, _ in values}) > 1 for values in labels.values()):
        raise InputError(
            f"{folder / 'db.yaml'}: the tables {listing(chosen, 30)} give some files different labels. Name those to "
            "use as `corpus.labels`, with * for any text."
        )
    for name, found in (("label", labels), ("speaker", speakers)):
        if not found:
            known = {column for table in database.tables.values() for column in table.columns}
            raise InputError(
                f"{folder / 'db.yaml'}: no column '{names[name]}'. Set `corpus.columns.{name}`. "
                f"{suggestion(names[name], known)}"
            )
    listed = Listing("audformat", [], sorted(folder.glob("db.*")))
    for (file, start, end), values in labels.items():
        place, whole = f"{folder / 'db.yaml'}, {file}", (file, None, None)
        speaker, text = (
            found.get((file, start, end)) or found.get(whole) or [(None, "")] for found in (speakers, texts)
        )
        splits = {split for _, split in values if split}
        if len({label for label, _ in values}) > 1 or len(splits) > 1 or speaker[0][0] is None:
            listed.problems.append(f"{place}: its tables give it no speaker, or more than one label or split.")
            continue
        name = file if start is None and end is None else f"{file}@{start or 0:.3f}-{end or 0:.3f}"
        listed.entries.append(
            Entry(place, name, speaker[0][0], values[0][0], str(folder / file), text[0][0], "".join(splits), start, end)
        )
    if any(entry.split for entry in listed.entries):
        for entry in listed.entries:
            entry.split = entry.split or "train"
    return listed


def _column(
    database: Any, name: str, tables: Iterable[str]
) -> dict[tuple[str, float | None, float | None], list[tuple[Any, str]]]:
    """For each file or segment, the value and split that each table with this column gives it."""
    found: dict[tuple[str, float | None, float | None], list[tuple[Any, str]]] = {}
    for table in map(database.tables.get, tables):
        if name not in table.columns:
            continue
        split = str(table.split.type) if table.split else ""
        scheme = table[name].scheme
        # A transcript is often stored as a key into its scheme's table of sentences.
        meanings = scheme.labels if scheme is not None and isinstance(scheme.labels, dict) else {}
        for key, value in table[name].get().dropna().items():
            file, *times = key if isinstance(key, tuple) else (key, pd.NaT, pd.NaT)
            start, end = (None if pd.isna(time) else time.total_seconds() or None for time in times)
            spelt = meanings[value] if name.startswith("transcri") and isinstance(meanings.get(value), str) else value
            found.setdefault((file, start, end), []).append((str(spelt), split if split in SPLIT_ROLES else ""))
    return found
