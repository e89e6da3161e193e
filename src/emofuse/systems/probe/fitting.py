"""A linear model on pooled layers, with the layers and the penalty chosen inside the training speakers."""

from collections.abc import Sequence

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.evaluation.ridge import fit_ridges, raw_scores_of_each
from emofuse.evaluation.sampling import sampled
from emofuse.systems.base import Fit
from emofuse.systems.probe.fitted import FittedProbe, of_layers

PENALTIES = (3.0, 1.0, 0.3, 0.1, 0.03)
MOST_SEARCH_ROWS = 3000  # a ridge costs up to the cube of its rows


def fit_probe(embeddings: np.ndarray, design: Design, fold: Fold, seed: int) -> Fit:
    training, labels, classes = embeddings[fold.training], design.labels[fold.training], len(design.classes)

    def inner_scores(layers: tuple[int, int], penalties: Sequence[float], learnt: np.ndarray) -> np.ndarray:
        """For each penalty. Every row is scored, by models of the `learnt` rows."""
        features, found = of_layers(training, *layers), np.empty((len(penalties), len(labels), classes))
        for fitted, scored in fold.inner_splits():
            rows = learnt[fitted[learnt]]
            found[:, scored] = raw_scores_of_each(
                fit_ridges(features[rows], labels[rows], classes, penalties), features[scored]
            )
        return found

    sample = sampled(labels, MOST_SEARCH_ROWS, seed)
    candidates = {
        (layers, penalty): scores
        for layers in layer_ranges(embeddings.shape[1])
        for penalty, scores in zip(PENALTIES, inner_scores(layers, PENALTIES, sample), strict=True)
    }
    (layers, penalty), inner = max(candidates.items(), key=lambda candidate: mean_auc(labels, candidate[1]))
    if len(sample) < len(labels):
        penalty *= len(labels) / len(sample)  # the same for each row
        (inner,) = inner_scores(layers, [penalty], np.arange(len(labels)))
    (ridge,) = fit_ridges(of_layers(training, *layers), labels, classes, [penalty])
    calibrator = EqualPriorCalibrator.fit_any_scale(inner, labels)
    choices = {"layers": f"{layers[0]} to {layers[1]}", "penalty": penalty}
    return Fit(FittedProbe(*layers, ridge, calibrator), calibrator.scores(inner), choices)


def layer_ranges(layers: int) -> list[tuple[int, int]]:
    """All, then the lower, middle and upper half. One layer alone is a noisier choice and seldom a better one."""
    last, half = layers - 1, layers // 2
    return list(dict.fromkeys([(0, last), (0, half), (half // 2, half // 2 + half), (last - half, last)]))
