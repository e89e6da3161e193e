"""What in a readable corpus would make a study's numbers wrong, or needs saying beside them."""

from collections import Counter

import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.evaluation.folds import HELD_OUT
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES
from emofuse.runtime.errors import InputError, listing, raise_problems
from emofuse.study.settings import Study


def check_counts(study: Study, corpus: Corpus) -> None:
    found = Counter(zip(corpus.labels.test.map({False: "train", True: "test"}), corpus.labels.label, strict=True))
    raise_problems(
        [
            f"`corpus.expected_counts` gives {count} {label} in the {split} split, "
            f"and the corpus has {found[split, label]}."
            for split, counts in study.corpus.expected_counts.items()
            for label, count in counts.items()
            if found[split, label] != count
        ]
    )


def check_speaker_sizes(study: Study, corpus: Corpus) -> None:
    sizes = corpus.labels.speaker.value_counts().sort_index()
    if study.speaker_normalisation and len(few := sizes.index[sizes < FEWEST_UTTERANCES]):
        raise InputError(f"Speaker normalisation needs {FEWEST_UTTERANCES} utterances of each of {listing(few)}.")


def notes_of(study: Study, corpus: Corpus, folds: pd.DataFrame) -> list[str]:
    """What a reader must know before trusting a number. It goes on every table and figure."""
    labels, audio = corpus.labels, corpus.scored_audio
    training, test = labels[~labels.test], labels[labels.test]
    held_out = folds[folds.inner == HELD_OUT].merge(training, on="id")
    synthetic = any(part.synthetic for part in study.corpora.values())
    shared = test.speaker.isin(training.speaker).any()
    band, mixed = study.acoustic.features.band, {}
    edges = {"telephone": "telephone speech", "high_passed": "cut off under about 300 Hz"}
    for column, kind in edges.items():
        if 0 < len(narrow := audio.id[audio[column]]) < len(audio):
            mixed[column] = f"{len(narrow)} of {len(audio)} utterances are {kind} ({listing(narrow, 2)}), so"
    heard = f"from {corpus.passband.low or 0:,} " + (
        f"to {corpus.passband.high:,} Hz" if corpus.passband.high else "Hz up"
    )
    effect = "bandwidth may stand in for the label." if band == "wide" else f"all are heard {heard}."
    notes = {
        "Synthetic speech: these numbers only show the method at work.": synthetic,
        "Folds share speakers, so dev scores are optimistic.": held_out.groupby("speaker").fold.nunique().max() > 1,
        "Training and test splits share speakers, so test scores are optimistic.": shared,
        "The test split lacks a class, which its UAR leaves out.": 0 < test.label.nunique() < labels.label.nunique(),
        f"{mixed.get('telephone') or mixed.get('high_passed')} {effect}": mixed and band != "telephone",
    }
    return [note for note, applies in notes.items() if applies] + corpus.notes
