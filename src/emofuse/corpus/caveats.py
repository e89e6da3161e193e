"""What in a readable corpus would make a study's numbers wrong, or needs saying beside them."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.corpus.user_features import read_user_features
from emofuse.errors import InputError, listing, raise_problems
from emofuse.evaluation.folds import HELD_OUT
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES

ROWS_PER_LABEL_VALUE = 5  # a column with more distinct values than this allows is a measurement


def check_counts(study: dict[str, Any], corpus: Corpus) -> None:
    found = Counter(zip(corpus.labels.test.map({False: "train", True: "test"}), corpus.labels.label, strict=True))
    raise_problems(
        [
            f"`corpus.expected_counts` gives {count} {label} in the {split} split, "
            f"and the corpus has {found[split, label]}."
            for split, counts in study["corpus"]["expected_counts"].items()
            for label, count in counts.items()
            if found[split, label] != count
        ]
    )


def check_speaker_sizes(study: dict[str, Any], corpus: Corpus) -> None:
    sizes = corpus.labels.speaker.value_counts().sort_index()
    if study["speaker_normalisation"] and len(few := sizes.index[sizes < FEWEST_UTTERANCES]):
        raise InputError(f"Speaker normalisation needs {FEWEST_UTTERANCES} utterances of each of {listing(few)}.")


def count_own_features(study: dict[str, Any], corpus: Corpus) -> int:
    """Check them too: a table of features often repeats the label under some other heading."""
    labels, count = corpus.labels.set_index("id").label, 0
    for path in study["acoustic"]["tables"].values():
        features = read_user_features(Path(path), labels.index)
        coded = features.loc[:, features.nunique() * ROWS_PER_LABEL_VALUE <= len(labels)]
        if leaks := [name for name in coded if labels.groupby(coded[name], dropna=False).nunique().max() == 1]:
            raise InputError(f"{path}: the column {listing(leaks)} gives the label away. Remove it.")
        count += features.shape[1]
    return count


def notes_of(study: dict[str, Any], corpus: Corpus, folds: pd.DataFrame) -> list[str]:
    """What a reader must know before trusting a number. It goes on every table and figure."""
    labels, audio = corpus.labels, corpus.scored_audio
    training, test = labels[~labels.test], labels[labels.test]
    held_out = folds[folds.inner == HELD_OUT].merge(training, on="id")
    synthetic = any(study[part]["synthetic"] for part in ("corpus", "test_corpus") if part in study)
    shared = test.speaker.isin(training.speaker).any()
    narrow, band = audio.id[~audio.wideband.astype(bool)], study["acoustic"]["features"]["band"]
    mixed = f"{len(narrow)} of {len(audio)} utterances are telephone speech ({listing(narrow, 2)}), so"
    notes = {
        "Synthetic speech: these numbers only show the method at work.": synthetic,
        "Folds share speakers, so dev scores are optimistic.": held_out.groupby("speaker").fold.nunique().max() > 1,
        "Training and test splits share speakers, so test scores are optimistic.": shared,
        "The test split lacks a class, which its UAR leaves out.": 0 < test.label.nunique() < labels.label.nunique(),
        f"{mixed} all are analysed up to 3,400 Hz.": 0 < len(narrow) < len(audio) and band == "narrowest",
        f"{mixed} bandwidth may stand in for the label.": 0 < len(narrow) < len(audio) and band == "wide",
    }
    return [note for note, applies in notes.items() if applies]
