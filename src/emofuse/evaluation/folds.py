"""Who is held out when. Folds never depend on the labels, so a label can only affect what is trained on it."""

import heapq

import numpy as np
import pandas as pd

from emofuse.runtime.errors import InputError, listing, suggestion
from emofuse.study.settings import FoldSettings

FINAL_FOLD = "all"  # trains on every training speaker, and holds out the test split if there is one
HELD_OUT = -1
MOST_FOLDS = 200


def split_names(utterances: pd.DataFrame) -> pd.Series:
    """The split in which each utterance is scored, from its `test` column."""
    return utterances.test.map({False: "dev", True: "test"}).rename("split")


def grouped_folds(groups: np.ndarray, count: int) -> np.ndarray:
    """A fold number for each row: groups stay whole, and the largest goes to the emptiest fold first."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    loads = [(0, fold) for fold in range(min(count, len(sizes)))]
    fold_of_group = np.empty(len(sizes), int)
    for group in np.argsort(-sizes, kind="stable"):
        load, fold_of_group[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes[group], loads[0][1]))
    return fold_of_group[members]


def assign_folds(labels: pd.DataFrame, details: pd.DataFrame, settings: FoldSettings, seed: int) -> pd.DataFrame:
    """A row for each fold and each utterance in it: `inner` is its inner fold, or HELD_OUT."""
    training, test = labels[~labels.test], labels[labels.test]
    groups = _groups(training, details, settings.by, seed)
    outer = grouped_folds(groups, settings.count)
    count = len(np.unique(outer))
    if count > MOST_FOLDS:
        raise InputError(f"`folds.count` gives {count} folds, and the limit is {MOST_FOLDS}.")
    if count < 2 or any(len(np.unique(groups[outer != number])) < 2 for number in range(count)):
        raise InputError(
            f"Too few training speakers for folds by {settings.by}: {listing(training.speaker.unique()) or 'none'}. "
            "Each fold must train on two or more, so that settings can be chosen on one that is held out."
        )
    classes, tables, rare = set(labels.label), [], set()
    if len(classes) < 2:
        raise InputError(f"Every utterance has the class {min(classes)}, and a study needs two classes or more.")
    for number, name in enumerate([*(str(number + 1) for number in range(count)), FINAL_FOLD]):
        inner = np.full(len(training), HELD_OUT)
        inner[outer != number] = grouped_folds(groups[outer != number], settings.inner)
        spread = training.assign(inner=inner)[inner != HELD_OUT].groupby("label").inner.nunique()
        rare |= classes - set(spread.index[spread > 1])
        tables.append(pd.DataFrame({"fold": name, "id": training.id, "inner": inner}))
    if rare:
        raise InputError(_too_rare(sorted(rare), training))
    tables.append(pd.DataFrame({"fold": FINAL_FOLD, "id": test.id, "inner": HELD_OUT}))
    return pd.concat(tables, ignore_index=True)


def _groups(training: pd.DataFrame, details: pd.DataFrame, by: str, seed: int) -> np.ndarray:
    if by == "utterance":
        return np.random.default_rng(seed).permutation(len(training))
    if by == "speaker":
        return pd.factorize(training.speaker, sort=True)[0]
    columns = {name.casefold(): name for name in details.columns.drop("id")}
    if by.casefold() not in columns:
        raise InputError(
            f"`folds.by`: the corpus has no column '{by}'. {suggestion(by, ['speaker', 'utterance', *columns])}"
        )
    values = details.set_index("id").loc[training.id, columns[by.casefold()]].str.casefold()
    if (values == "").any():
        raise InputError(f"`folds.by`: the column '{by}' is empty for {listing(values.index[values == ''])}.")
    return pd.factorize(values, sort=True)[0]


def _too_rare(names: list[str], training: pd.DataFrame) -> str:
    rare = (
        f"The class '{name}' is too rare. Its training speakers are: "
        f"{listing(training.speaker[training.label == name].unique()) or 'none'}."
        for name in names
    )
    are_ratings = training.label.str.fullmatch(r"[-+]?\d+([.,]\d*)?").all()
    return f"{listing(rare, 5, ' ')} Some fold, or one of its inner folds, would train without it. " + (
        "If the labels are numeric ratings, merge them, as in `corpus.classes: {high: [4, 5], low: all other labels}`."
        if are_ratings
        else "Check its spelling, merge it under `corpus.classes`, drop it under `corpus.ignore`, or raise "
        "`folds.count` and `folds.inner`."
    )
