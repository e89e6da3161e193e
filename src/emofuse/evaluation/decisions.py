"""Held-out decisions of many systems in one long table, and their measures."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.intervals import macro_f1_interval, uar_interval, war_interval
from emofuse.evaluation.metrics import confusion_by_group
from emofuse.evaluation.scores import SystemScores

MEASURES = [
    "uar",
    "war",
    "uar_low",
    "uar_high",
    "war_low",
    "war_high",
    "macro_f1",
    "macro_f1_low",
    "macro_f1_high",
]
# What names the system, the fold, and the class predicted for each of the fold's held-out rows.
Decision = tuple[dict[str, Any], Fold, np.ndarray]


def decision_table(design: Design, decisions: Iterable[Decision]) -> pd.DataFrame:
    """Columns: those that name the system, then split, id and predicted."""
    names, folds, predicted = zip(*decisions, strict=True)
    systems = pd.DataFrame(names).assign(split=[fold.split for fold in folds])
    systems = systems.astype(dict.fromkeys(systems.select_dtypes(exclude="number"), "category"))
    table = systems.loc[systems.index.repeat([len(fold.held_out) for fold in folds])].reset_index(drop=True)
    ids = pd.Categorical.from_codes(np.concatenate([fold.held_out for fold in folds]), design.ids)
    return table.assign(id=ids, predicted=np.concatenate(predicted).astype(np.int8))


def speaker_counts(
    design: Design, decisions: pd.DataFrame, keys: Sequence[str]
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """For each system and split, a confusion matrix for each speaker."""
    ids = decisions.id.astype("category").cat
    rows = design.ids.get_indexer(ids.categories)[ids.codes]
    if (rows < 0).any():
        raise KeyError("A decision is about an utterance that the corpus does not have.")
    speakers, predicted = pd.factorize(design.speakers, sort=True)[0], decisions.predicted.to_numpy(int)
    groups = decisions.groupby([*keys, "split"], sort=False, dropna=False, observed=True).ngroup().to_numpy()
    for _, members in sorted(pd.Series(groups).groupby(groups).indices.items()):
        names = {key: decisions[key].iloc[members[0]] for key in [*keys, "split"]}
        own = rows[members]
        yield (
            names,
            confusion_by_group(design.labels[own], predicted[members], len(design.classes), speakers[own]),
        )


def measure(design: Design, decisions: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """A row for each system and split: the keys, `split`, and MEASURES."""
    rows = []
    for names, counts in speaker_counts(design, decisions, keys):
        (recall, *recall_bounds), (accuracy, *accuracy_bounds) = uar_interval(counts), war_interval(counts)
        rows.append([*names.values(), recall, accuracy, *recall_bounds, *accuracy_bounds, *macro_f1_interval(counts)])
    return pd.DataFrame(rows, columns=[*keys, "split", *MEASURES])


def held_out_decisions(design: Design, system: SystemScores, /, **names: Any) -> Iterator[Decision]:
    return ((names, design.folds[fold], scores.held_out.predicted) for fold, scores in system.items())
