"""From a study to a checked corpus. Every problem is found before any long work starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.audio_facts import audio_facts, fault_problems
from emofuse.corpus.labelling import classes_of, is_test, one_spelling, speaker_problems, spelling_key
from emofuse.corpus.layouts import list_corpus
from emofuse.corpus.listing import Listing
from emofuse.errors import collecting, listing, raise_problems
from emofuse.evaluation.folds import assign_folds
from emofuse.text import normalise

TEST_PREFIX = "test:"
AUDIO_COLUMNS = ["id", "path", "start", "end", "channel", "speaker", "test", "seconds", "wideband", "digest"]


@dataclass(frozen=True)
class Corpus:
    """Tables in order of id. `audio` and `transcripts` owe nothing to the labels."""

    layout: str
    audio: pd.DataFrame  # AUDIO_COLUMNS
    transcripts: pd.DataFrame  # id, text
    labels: pd.DataFrame  # id, speaker, label, test
    details: pd.DataFrame  # id, and the corpus's further columns
    skipped: pd.DataFrame  # id, reason
    sources: list[str]

    @property
    def scored_audio(self) -> pd.DataFrame:
        return self.audio[self.audio.id.isin(self.labels.id)]


def read_corpus(study: dict[str, Any], cache: Path | None = None) -> Corpus:
    """`cache` is a folder in which to keep the index of the audio."""
    problems: list[str] = []
    listed, utterances = _read_part(study["corpus"], cache and cache / "audio-index.json", problems)
    utterances["test"] = is_test(utterances, study["corpus"], problems)
    if "test_corpus" in study:
        other, test = _read_part(study["test_corpus"], cache and cache / "test-audio-index.json", problems)
        utterances = _with_test_corpus(study, utterances, test, problems)
        listed.sources += other.sources
    problems += _copies_across_folds(utterances.dropna(subset="digest"))
    if problems:
        raise_problems(problems + _later_problems(study, utterances))

    utterances = utterances.sort_values("id", ignore_index=True)
    reasons = ("the audio " + utterances.fault).fillna(
        ("the study ignores the label " + utterances.label).where(utterances["class"].isna())
    )
    readable, scored = utterances[utterances.fault.isna()], utterances[reasons.isna()]
    transcribed = readable.dropna(subset="transcript")
    return Corpus(
        listed.layout,
        audio=readable.dropna(subset="path")[AUDIO_COLUMNS],
        transcripts=transcribed[["id"]].assign(text=transcribed.transcript.map(normalise).astype(str)),
        labels=scored[["id", "speaker", "class", "test"]].rename(columns={"class": "label"}),
        details=_details(scored),
        skipped=utterances[["id"]].assign(reason=reasons).dropna(),
        sources=[*map(str, listed.sources), *utterances.path.dropna().unique()],
    )


def _read_part(settings: dict[str, Any], index_cache: Path | None, problems: list[str]) -> tuple[Listing, pd.DataFrame]:
    listed = list_corpus(settings)
    problems += listed.problems
    if not listed.entries:
        raise_problems(problems or [f"{listed.sources[0]}: there are no utterances."])
    utterances = pd.DataFrame(map(vars, listed.entries))
    utterances["speaker"] = one_spelling(utterances.speaker)
    problems += speaker_problems(utterances) + _repeats(utterances, "id", "has the same id as")
    utterances["class"] = classes_of(
        utterances, settings["classes"], [*settings["ignore"], *listed.unlabelled], problems
    )
    utterances = utterances.join(audio_facts(listed.entries, index_cache))
    if not settings["skip_unreadable"] and utterances.fault.notna().any():
        problems += fault_problems(utterances)
        problems.append("To go on without such audio, and have it listed, set `skip_unreadable: true` for the corpus.")
    return listed, utterances


def _with_test_corpus(
    study: dict[str, Any], training: pd.DataFrame, test: pd.DataFrame, problems: list[str]
) -> pd.DataFrame:
    if study["corpus"]["test_speakers"]:
        problems.append("A study has either `corpus.test_speakers` or a `test_corpus`.")
    if test.path.isna().any() != training.path.isna().any():
        problems.append("One of `corpus` and `test_corpus` has audio, and the other has none.")
    shared = test[test.speaker.map(spelling_key).isin(training.speaker.map(spelling_key))]
    if study["test_corpus"]["namesakes"]:
        test = test.assign(speaker=TEST_PREFIX + test.speaker)
    elif len(shared) and not study["corpus"]["accept_shared_speakers"]:
        problems.append(
            f"{shared.place.iloc[0]}: both corpora have the speakers {listing(shared.speaker.unique())}. "
            "If they are other people, set `test_corpus.namesakes: true`. "
            "If not, remove them or set `corpus.accept_shared_speakers: true`."
        )
    both = pd.concat([training.assign(test=False), test.assign(id=TEST_PREFIX + test.id, test=True)], ignore_index=True)
    known = both["class"].notna()
    both.loc[known, "class"] = one_spelling(both.loc[known, "class"])
    return both.assign(speaker=one_spelling(both.speaker))


def _later_problems(study: dict[str, Any], utterances: pd.DataFrame) -> list[str]:
    """What would stop the study next, once the corpus is put right."""
    problems: list[str] = []
    labelled = utterances.assign(label=utterances["class"]).dropna(subset="label").drop_duplicates("id")
    with collecting(problems):
        assign_folds(labelled, _details(labelled), study["folds"], study["seed"])
    return problems


def _details(utterances: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(list(utterances.extra), dtype=str).fillna("").assign(id=list(utterances.id))


def _copies_across_folds(utterances: pd.DataFrame) -> list[str]:
    distinct = utterances.drop_duplicates(["digest", "speaker", "test"])
    return _repeats(distinct, "digest", "has another speaker or split, but the same recording, as")


def _repeats(utterances: pd.DataFrame, column: str, relation: str) -> list[str]:
    first_place = utterances.groupby(column).place.transform("first")
    repeated = utterances.assign(first_place=first_place)[utterances.duplicated(column)]
    return [f"{row.place}: '{row.id}' {relation} {row.first_place}." for row in repeated.itertuples()]
