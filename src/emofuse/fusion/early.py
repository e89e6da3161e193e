"""Early fusion: the 2009 paper's small linguistic group, beside the acoustic features in one SVM."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from emofuse.acoustic.search import FeatureSource, FoldSearch, Recipe
from emofuse.acoustic.split import Selection
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import SystemScores
from emofuse.jobs import progress
from emofuse.linguistic.classifiers import WordClassifier
from emofuse.linguistic.ngrams import Tokens
from emofuse.linguistic.salience import Salience

GROUP = "linguistic"


def fuse_early(
    design: Design,
    acoustic: pd.DataFrame,
    recipes: dict[str, Recipe],
    tokens: Tokens,
    salience: WordClassifier,
    settings: dict[str, Any],
    seed: int,
) -> dict[str, SystemScores]:
    """The SVM on the acoustic and linguistic features together (`early`), and on the linguistic GROUP alone.

    `recipes` holds what the acoustic system chose in each fold to be scored. The fused SVM keeps those settings, with
    room for the further features, so that the two differ in nothing else.
    """
    count = len(linguistic_names(len(design.classes)))
    groups = np.array([*acoustic.columns.get_level_values(0), *[GROUP] * count])
    (counts,), values = salience.vectorise([tokens]), acoustic.to_numpy()
    fused, alone = {}, {}
    for name, recipe in progress(list(recipes.items()), "folds"):
        source = with_linguistic_group(values, counts, salience, design, design.folds[name])
        search = FoldSearch(source, groups, design, design.folds[name], settings, seed).rough()
        fused[name] = search.scores(replace(recipe, selection=Selection(recipe.selection.count + count)))
        alone[name] = search.scores(search.tuned(Selection(count, GROUP), settings["kernel"]))
    return {"early": fused, GROUP: alone}


def linguistic_names(classes: int) -> list[str]:
    """Eleven features for two classes. `information` is i(v, k), for the classes in sorted order."""
    by_class = [
        f"information{label}.value.{statistic}.words"
        for label in range(classes)
        for statistic in ("sum", "mean", "max")
    ]
    overall = [f"salience.value.{statistic}.words" for statistic in ("sum", "mean", "max")]
    return [*by_class, *overall, "ngrams.value.sum.words", "salient_ngrams.value.sum.words"]


def with_linguistic_group(
    acoustic: np.ndarray, counts: sparse.csr_array, classifier: WordClassifier, design: Design, fold: Fold
) -> FeatureSource:
    """A row's salience features always come from a model that was fitted without its inner fold.

    Otherwise they would give the label away on the rows that the SVM learns from, and on no others.
    """
    inner_fold = pd.Series(fold.inner, fold.training)

    def features(fitted: np.ndarray, scored: np.ndarray) -> np.ndarray:
        model = classifier.fitted(counts, design, fitted) if len(fitted) else None
        if not isinstance(model, Salience):  # a single inner fold has no other to learn from
            return np.full((len(scored), len(linguistic_names(len(design.classes)))), np.nan)
        return _salience_features(model, counts[scored])

    def source(fitted: np.ndarray, scored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = inner_fold[fitted].to_numpy()
        crossed = np.empty((len(fitted), len(linguistic_names(len(design.classes)))))
        for number in np.unique(numbers):
            crossed[numbers == number] = features(fitted[numbers != number], fitted[numbers == number])
        return (
            np.hstack([acoustic[fitted], crossed], dtype=np.float32),
            np.hstack([acoustic[scored], features(fitted, scored)], dtype=np.float32),
        )

    return source


def _salience_features(model: Salience, counts: sparse.csr_array) -> np.ndarray:
    totals = counts.sum(axis=1)
    spoken = totals > 0
    columns = []
    for values in (*model.information.T, model.salience):
        sums, highest = counts @ values, np.full(len(totals), np.nan)
        highest[spoken] = np.maximum.reduceat(values[counts.indices], counts.indptr[:-1][spoken])
        columns += [sums, sums / np.where(spoken, totals, np.nan), highest]
    salient = model.salience > np.median(model.salience[model.salience > 0]) if model.salience.any() else model.salience
    return np.column_stack([*columns, totals, counts @ salient.astype(float)])
