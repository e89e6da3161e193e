"""A linear model on pooled layers, with the layers and the penalty chosen inside the training speakers."""

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.evaluation.ridge import fit_ridges, raw_scores_of_each
from emofuse.systems.base import Fit
from emofuse.systems.probe.fitted import FittedProbe, of_layers

PENALTIES = (3.0, 1.0, 0.3, 0.1, 0.03)


def fit_probe(embeddings: np.ndarray, design: Design, fold: Fold) -> Fit:
    training, labels, classes = embeddings[fold.training], design.labels[fold.training], len(design.classes)
    inner: dict[tuple[int, int, float], np.ndarray] = {}
    for layers in layer_ranges(embeddings.shape[1]):
        features = of_layers(training, *layers)
        for fitted, scored in fold.inner_splits():
            ridges = fit_ridges(features[fitted], labels[fitted], classes, PENALTIES)
            for penalty, scores in zip(PENALTIES, raw_scores_of_each(ridges, features[scored]), strict=True):
                inner.setdefault((*layers, penalty), np.empty((len(labels), classes)))[scored] = scores
    first, last, penalty = best = max(inner, key=lambda choice: mean_auc(labels, inner[choice]))
    (ridge,) = fit_ridges(of_layers(training, first, last), labels, classes, [penalty])
    calibrator = EqualPriorCalibrator.fit_any_scale(inner[best], labels)
    choices = {"layers": f"{first} to {last}", "penalty": penalty}
    return Fit(FittedProbe(first, last, ridge, calibrator), calibrator.scores(inner[best]), choices)


def layer_ranges(layers: int) -> list[tuple[int, int]]:
    """All, then the lower, middle and upper half. One layer alone is a noisier choice and seldom a better one."""
    last, half = layers - 1, layers // 2
    return list(dict.fromkeys([(0, last), (0, half), (half // 2, half // 2 + half), (last - half, last)]))
