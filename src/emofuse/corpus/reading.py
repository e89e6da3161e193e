"""From a study to a checked corpus. Every problem is found before any long work starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.audio_facts import audio_facts
from emofuse.corpus.labelling import classes_of, is_test, one_spelling, speaker_problems
from emofuse.corpus.layouts import list_corpus
from emofuse.corpus.listing import Listing
from emofuse.errors import raise_problems
from emofuse.text import normalise

TEST_PREFIX = "test:"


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


def read_corpus(study: dict[str, Any], cache: Path | None = None) -> Corpus:
    """`cache` is a folder in which to keep the index of the audio."""
    problems: list[str] = []
    listing, utterances = _read_part(study["corpus"], cache and cache / "audio-index.json", problems)
    utterances["test"] = is_test(utterances, study["corpus"], problems)
    if "test_corpus" in study:
        if study["corpus"]["test_speakers"]:
            problems.append("A study has either `corpus.test_speakers` or a `test_corpus`.")
        other, test = _read_part(study["test_corpus"], cache and cache / "test-audio-index.json", problems)
        if test.path.isna().any() != utterances.path.isna().any():
            problems.append("One of `corpus` and `test_corpus` has audio, and the other has none.")
        # Both corpora may well have a speaker 03.
        test = test.assign(id=TEST_PREFIX + test.id, speaker=TEST_PREFIX + test.speaker, test=True)
        utterances = pd.concat([utterances.assign(test=False), test], ignore_index=True)
        known = utterances["class"].notna()
        utterances.loc[known, "class"] = one_spelling(utterances.loc[known, "class"])
        listing.sources += other.sources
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
        details=pd.DataFrame([row.extra | {"id": row.id} for row in scored.itertuples()], dtype=str).fillna(""),
        skipped=utterances[["id"]].assign(reason=reasons).dropna(),
        sources=[*map(str, listing.sources), *utterances.path.dropna().unique()],
    )


def _read_part(settings: dict[str, Any], index_cache: Path | None, problems: list[str]) -> tuple[Listing, pd.DataFrame]:
    listing = list_corpus(settings)
    problems += listing.problems
    if not listing.entries:
        raise_problems(problems or [f"{listing.sources[0]}: there are no utterances."])
    utterances = pd.DataFrame(map(vars, listing.entries))
    utterances["speaker"] = one_spelling(utterances.speaker)
    problems += speaker_problems(utterances) + _repeats(utterances, "id", "has the same id as")
    utterances["class"] = classes_of(
        utterances, settings["classes"], [*settings["ignore"], *listing.unlabelled], problems
    )
    utterances = utterances.join(audio_facts(listing.entries, index_cache))
    if not settings["skip_unreadable"] and utterances.fault.notna().any():
        problems += [
            f"{row.place}: the audio {row.path} {row.fault}." for row in utterances.dropna(subset="fault").itertuples()
        ]
        problems.append("To go on without such audio, and have it listed, set `skip_unreadable: true` for the corpus.")
    return listing, utterances


def _copies_across_folds(utterances: pd.DataFrame) -> list[str]:
    distinct = utterances.drop_duplicates(["digest", "speaker", "test"])
    return _repeats(distinct, "digest", "has another speaker or split, but the same recording, as")


def _repeats(utterances: pd.DataFrame, column: str, relation: str) -> list[str]:
    first_place = utterances.groupby(column).place.transform("first")
    repeated = utterances.assign(first_place=first_place)[utterances.duplicated(column)]
    return [f"{row.place}: '{row.id}' {relation} {row.first_place}." for row in repeated.itertuples()]
