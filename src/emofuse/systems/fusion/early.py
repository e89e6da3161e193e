"""Early fusion: the 2009 paper's small linguistic group, beside the acoustic features in one SVM."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import SystemScores
from emofuse.runtime.jobs import progress
from emofuse.systems.base import Features
from emofuse.systems.svm.classifier import RankedSvm
from emofuse.systems.svm.experiments import described_settings
from emofuse.systems.svm.search import FeatureSource, FoldSearch
from emofuse.systems.svm.split import Selection
from emofuse.systems.words.base import Ngrams
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.salience import FittedSalience, Salience

GROUP = "linguistic"


def fuse_early(
    design: Design, acoustic: Features, svm: RankedSvm, choices: pd.DataFrame, tokens: Tokens, salience: Salience
) -> dict[str, SystemScores]:
    """The SVM on the acoustic and linguistic features together (`early`), and on the linguistic GROUP alone.

    `choices` holds what the acoustic system chose in each fold to be scored. The fused SVM keeps those settings, with
    room for the further features, so that the two differ in nothing else.
    """
    count = len(linguistic_names(len(design.classes)))
    groups = np.array([*(group for group, _ in acoustic.columns), *[GROUP] * count])
    ngrams, (counts,) = salience.vectorise([tokens])
    fused, alone = {}, {}
    for _, choice in progress(list(choices.iterrows()), "folds"):
        fold, chosen = design.folds[choice.fold], described_settings(choice, svm.grid)
        source = with_linguistic_group(acoustic.flat, ngrams, counts, salience, design, fold)
        search = FoldSearch(source, groups, design, fold, svm.grid, svm.seed).rough()
        fused[fold.name] = search.scores(replace(chosen, selection=Selection(chosen.selection.count + count)))
        alone[fold.name] = search.scores(search.tuned(Selection(count, GROUP), svm.grid.kernel))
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
    acoustic: np.ndarray, ngrams: Ngrams, counts: sparse.csr_array, salience: Salience, design: Design, fold: Fold
) -> FeatureSource:
    """A row's salience features always come from a model that was fitted without its inner fold.

    Otherwise they would give the label away on the rows that the SVM learns from, and on no others.
    """
    inner_fold = pd.Series(fold.inner, fold.training)

    def features(fitted: np.ndarray, scored: np.ndarray) -> np.ndarray:
        if not len(fitted):  # a single inner fold has no other to learn from
            return np.full((len(scored), len(linguistic_names(len(design.classes)))), np.nan)
        model = salience.fit(ngrams, counts[fitted], design.labels[fitted], len(design.classes))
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


def _salience_features(model: FittedSalience, counts: sparse.csr_array) -> np.ndarray:
    totals = counts.sum(axis=1)
    spoken = totals > 0
    columns = []
    for values in (*model.weights.T, model.salience):
        sums, highest = counts @ values, np.full(len(totals), np.nan)
        highest[spoken] = np.maximum.reduceat(values[counts.indices], counts.indptr[:-1][spoken])
        columns += [sums, sums / np.where(spoken, totals, np.nan), highest]
    salient = model.salience > np.median(model.salience[model.salience > 0]) if model.salience.any() else model.salience
    return np.column_stack([*columns, totals, counts @ salient.astype(float)])
