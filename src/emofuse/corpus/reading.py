"""From a study to a checked corpus. Every problem is found before any long work starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.audio_facts import audio_facts
from emofuse.corpus.labelling import classes_of, is_test, one_spelling, speaker_problems
from emofuse.corpus.layouts import list_corpus
from emofuse.errors import InputError, raise_problems
from emofuse.text import normalise


@dataclass(frozen=True)
class Corpus:
    """Tables in order of id. `audio` and `transcripts` owe nothing to the labels."""

    layout: str
    audio: pd.DataFrame  # id, path, start, end, channel, speaker, test, seconds, wideband, digest
    transcripts: pd.DataFrame  # id, text
    labels: pd.DataFrame  # id, speaker, label, test
    details: pd.DataFrame  # id, and the corpus's further columns
    skipped: pd.DataFrame  # id, reason
    sources: list[str]


def read_corpus(settings: dict[str, Any], index_cache: Path | None = None) -> Corpus:
    listing = list_corpus(settings)
    problems, entries = listing.problems, listing.entries
    if not entries:
        raise_problems(problems)
        raise InputError(f"{listing.sources[0]}: there are no utterances.")
    utterances = pd.DataFrame(map(vars, entries))
    utterances["speaker"] = one_spelling(utterances.speaker)
    problems += speaker_problems(utterances) + _repeats(utterances, "id", "has the same id as")
    utterances["class"] = classes_of(utterances, settings, problems)
    utterances["test"] = is_test(utterances, settings, problems)
    utterances = utterances.join(audio_facts(entries, index_cache))
    unreadable = utterances[utterances.fault.notna()]
    if not settings["skip_unreadable"]:
        problems += [f"{row.place}: the audio {row.path} {row.fault}." for row in unreadable.itertuples()]
    problems += _copies_across_folds(utterances.dropna(subset="digest"))
    raise_problems(problems)

    utterances = utterances.sort_values("id", ignore_index=True)
    reasons = ("the audio " + utterances.fault).fillna(
        ("the study ignores the label " + utterances.label).where(utterances["class"].isna())
    )
    readable, scored = utterances[utterances.fault.isna()], utterances[reasons.isna()]
    transcribed = readable.dropna(subset="transcript")
    audio_columns = [
        "id",
        "path",
        "start",
        "end",
        "channel",
        "speaker",
        "test",
        "seconds",
        "wideband",
        "digest",
    ]
    return Corpus(
        listing.layout,
        audio=readable.dropna(subset="path")[audio_columns],
        transcripts=transcribed[["id"]].assign(text=transcribed.transcript.map(normalise).astype(str)),
        labels=scored[["id", "speaker", "class", "test"]].rename(columns={"class": "label"}),
        details=pd.DataFrame([row.extra | {"id": row.id} for row in scored.itertuples()]),
        skipped=utterances[["id"]].assign(reason=reasons).dropna(),
        sources=[*map(str, listing.sources), *utterances.path.dropna().unique()],
    )


def _copies_across_folds(utterances: pd.DataFrame) -> list[str]:
    distinct = utterances.drop_duplicates(["digest", "speaker", "test"])
    return _repeats(distinct, "digest", "has another speaker or split, but the same recording, as")


def _repeats(utterances: pd.DataFrame, column: str, relation: str) -> list[str]:
    first_place = utterances.groupby(column).place.transform("first")
    repeated = utterances.assign(first_place=first_place)[utterances.duplicated(column)]
    return [f"{row.place}: '{row.id}' {relation} {row.first_place}." for row in repeated.itertuples()]
