"""From a study to a checked corpus. Every problem is found before any long work starts."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from emofuse.audio.band import Passband
from emofuse.corpus import screening
from emofuse.corpus.audio_index import audio_facts, fault_problems
from emofuse.corpus.bandwidth import high_passed, passband_of, telephone_speech
from emofuse.corpus.columns import NO_COLUMN
from emofuse.corpus.confounds import STOPPING_UAR, confounds
from emofuse.corpus.labelling import classes_of, is_test, unmatched_labels, zero_problems
from emofuse.corpus.layouts.registry import list_corpus
from emofuse.corpus.listing import Listing
from emofuse.corpus.names import one_spelling, spelling_key
from emofuse.evaluation.folds import assign_folds
from emofuse.runtime.errors import collecting, listing, raise_problems
from emofuse.study.settings import CorpusSettings, HeldOutCorpus, Study, TrainingCorpus
from emofuse.text.spelling import Spelling

TEST_PREFIX = "test:"
CLIP_COLUMNS = ["id", "path", "start", "end", "channel", "speaker", "seconds", "digest"]
AUDIO_COLUMNS = [*CLIP_COLUMNS, "test", "telephone", "high_passed"]
LONGEST_TRANSCRIPT = 10_000  # characters; five minutes of speech have about half as many


@dataclass(frozen=True)
class Corpus:
    """Tables in order of id. `audio` and `transcripts` have the utterances whose label is ignored too."""

    layout: str
    audio: pd.DataFrame  # AUDIO_COLUMNS
    transcripts: pd.DataFrame  # id, text, and the text as it was `written`
    labels: pd.DataFrame  # id, speaker, label, test
    details: pd.DataFrame  # id, and the corpus's further columns
    skipped: pd.DataFrame  # id, reason
    listed_ids: list[str]  # in the corpus's own order
    passband: Passband
    spelling: Spelling
    sources: list[str]
    notes: list[str]  # for every table and figure
    remarks: list[tuple[str, str]]  # for `emofuse check`, each under a heading

    @property
    def scored_audio(self) -> pd.DataFrame:
        return self.audio[self.audio.id.isin(self.labels.id)]


def read_corpus(study: Study, cache: Path | None = None) -> Corpus:
    """`cache` is a folder in which to keep the index of the audio."""
    problems: list[str] = []
    parts = {"corpus": _read_part(study.corpus, "corpus", cache, problems)}
    listed, utterances = parts["corpus"]
    utterances["test"] = is_test(utterances, study.corpus, problems)
    if held_out := study.test_corpus:
        classes, ignore = held_out.classes or study.corpus.classes, held_out.ignore or study.corpus.ignore
        completed = replace(held_out, classes=classes, ignore=ignore)
        parts["test_corpus"] = _read_part(completed, "test_corpus", cache, problems)
        utterances = _with_test_corpus(study.corpus, held_out, utterances, parts["test_corpus"][1], problems)
    spelling = replace(study.text, language=study.text.language or listed.language)
    utterances["text"] = _normalised(utterances, spelling, problems)
    unusable = _unusable(utterances, problems)
    reasons = unusable.fillna(("the study ignores the label " + utterances.label).where(utterances["class"].isna()))
    notes = _confound_notes(study, utterances[reasons.isna()].dropna(subset="path"), problems)
    if problems:
        raise_problems(problems + _hints(parts) + _later_problems(study, utterances))

    in_order = utterances.assign(reason=reasons, usable=unusable.isna()).sort_values("id", ignore_index=True)
    usable, scored = in_order[in_order.usable], in_order[in_order.reason.isna()]
    audio = usable.dropna(subset="path")
    audio = audio.assign(telephone=telephone_speech(audio), high_passed=high_passed(audio))
    transcribed = usable.dropna(subset="text")
    return Corpus(
        listed.layout,
        audio=audio[AUDIO_COLUMNS],
        transcripts=transcribed[["id", "text"]].assign(written=transcribed.transcript.astype(str)),
        labels=scored[["id", "speaker", "class", "test"]].rename(columns={"class": "label"}),
        details=_details(scored),
        skipped=in_order[["id", "reason"]].dropna(),
        listed_ids=list(utterances.id),
        passband=passband_of(audio[audio.reason.isna()], study.acoustic.features.band),
        spelling=spelling,
        sources=[*(str(path) for each, _ in parts.values() for path in each.sources), *in_order.path.dropna().unique()],
        notes=notes,
        remarks=_remarks(study, parts),
    )


Part = tuple[Listing, pd.DataFrame]


def _read_part(settings: CorpusSettings, part: str, cache: Path | None, problems: list[str]) -> Part:
    listed = list_corpus(settings)
    problems += listed.problems
    if not listed.entries:
        raise_problems(problems or [f"{listed.sources[0]}: there are no utterances."])
    utterances = pd.DataFrame(map(vars, listed.entries)).assign(part=part, skippable=settings.skip_unreadable)
    utterances["speaker"] = one_spelling(utterances.speaker)
    utterances["class"] = classes_of(utterances, settings.classes, [*settings.ignore, *listed.unlabelled], problems)
    problems += zero_problems(utterances, "speaker", "one person") + zero_problems(utterances, "class", "one class")
    repeated = utterances.assign(first=utterances.groupby("id").place.transform("first"))[utterances.duplicated("id")]
    problems += [f"{row.place}: '{row.id}' has the same id as {row.first}." for row in repeated.itertuples()]
    utterances = utterances.join(audio_facts(listed.entries, cache and cache / f"{part}-index.json"))
    if not settings.skip_unreadable and utterances.fault.notna().any():
        problems += fault_problems(utterances)
        problems.append("To go on without such audio, and have it listed, set `skip_unreadable: true` for the corpus.")
    return listed, utterances.assign(silent=screening.silent_clips(utterances))


def _with_test_corpus(
    own: TrainingCorpus, held_out: HeldOutCorpus, training: pd.DataFrame, test: pd.DataFrame, problems: list[str]
) -> pd.DataFrame:
    if own.test_speakers:
        problems.append("A study has either `corpus.test_speakers` or a `test_corpus`.")
    if test.path.isna().any() != training.path.isna().any():
        problems.append("One of `corpus` and `test_corpus` has audio, and the other has none.")
    shared = test[test.speaker.map(spelling_key).isin(training.speaker.map(spelling_key))]
    if held_out.namesakes:
        test = test.assign(speaker=TEST_PREFIX + test.speaker)
    elif len(shared) and not own.accept_shared_speakers:
        problems.append(
            f"{shared.place.iloc[0]}: both corpora have the speakers {listing(shared.speaker.unique())}. "
            "If they are other people, set `test_corpus.namesakes: true`. "
            "If not, remove them or set `corpus.accept_shared_speakers: true`."
        )
    both = pd.concat([training.assign(test=False), test.assign(id=TEST_PREFIX + test.id, test=True)], ignore_index=True)
    known = both["class"].notna()
    both.loc[known, "class"] = one_spelling(both.loc[known, "class"])
    return both.assign(speaker=one_spelling(both.speaker))


def _normalised(utterances: pd.DataFrame, spelling: Spelling, problems: list[str]) -> pd.Series:
    written = utterances.transcript.astype(str)
    problems += [
        f"{place}: a transcript may have {LONGEST_TRANSCRIPT:,} characters at most. Cut it into turns."
        for place in utterances.place[written.str.len() > LONGEST_TRANSCRIPT]
    ]
    return written.map(spelling.normalise, na_action="ignore").astype(str)


def _unusable(utterances: pd.DataFrame, problems: list[str]) -> pd.Series:
    """Why an utterance is of no use to any system. Silent clips are all alike, but are no copies."""
    reasons = ("the audio " + utterances.fault).fillna(utterances.silent).fillna(screening.blank_rows(utterances))
    return reasons.fillna(screening.copies(utterances[reasons.isna()], problems))


def _confound_notes(study: Study, scored_audio: pd.DataFrame, problems: list[str]) -> list[str]:
    notes = []
    for part, audio in scored_audio.groupby("part"):
        for confound in confounds(audio):
            notes.append(f"In the {part.replace('_', ' ')}, {confound}, so scores may owe something to it.")
            if confound.uar > STOPPING_UAR and not study.corpora[str(part)].accept_confound:
                problems.append(
                    f"`{part}`: {confound}. A classifier would learn that, and not the emotion. Use recordings that "
                    f"were made alike, or to go on all the same, set `{part}.accept_confound: true`."
                )
    return notes


def _hints(parts: dict[str, Part]) -> list[str]:
    """A problem may come from a column that was taken for what it is not."""
    return [
        f"The column {heading} was taken as `{name}`. If it is not that, set `{part}.columns: {{{name}: {NO_COLUMN}}}`."
        for part, (listed, _) in parts.items()
        for name, heading in listed.taken_as.items()
        if name not in ("speaker", "label")
    ]


def _remarks(study: Study, parts: dict[str, Part]) -> list[tuple[str, str]]:
    keys = {key for _, utterances in parts.values() for key in map(spelling_key, utterances.label.unique())}
    remarks = []
    for part, (listed, _) in parts.items():
        unused = [name for name in listed.unused if name.casefold() != study.folds.by.casefold()]
        unmatched = [
            name for _, name in unmatched_labels(study.corpora[part].classes, study.corpora[part].ignore, keys)
        ]
        found = {
            "Columns": listing(f"{heading} as {name}" for name, heading in listed.taken_as.items()),
            "Not used": listing(unused, most=50),
            "No label is": listing(unmatched),
        }
        whose = " (in the test corpus)" if part == "test_corpus" else ""
        remarks += [(heading, text + whose) for heading, text in found.items() if text]
    return remarks


def _later_problems(study: Study, utterances: pd.DataFrame) -> list[str]:
    """What would stop the study next, once the corpus is put right."""
    problems: list[str] = []
    labelled = utterances.assign(label=utterances["class"]).dropna(subset="label").drop_duplicates("id")
    with collecting(problems):
        if len(labelled):
            assign_folds(labelled, _details(labelled), study.folds, study.seed)
    return problems


def _details(utterances: pd.DataFrame) -> pd.DataFrame:
    details = pd.DataFrame(list(utterances.extra), dtype=str).fillna("")
    return details.assign(**{name: one_spelling(details[name]) for name in details}).assign(id=list(utterances.id))
