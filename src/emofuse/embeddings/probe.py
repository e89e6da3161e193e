"""A linear model on pooled layers, with the layers and the penalty chosen inside the training speakers."""

from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.calibration import EqualPriors
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.evaluation.ridge import Ridge, fit_ridges
from emofuse.evaluation.scores import FoldScores, Scores

PENALTIES = (3.0, 1.0, 0.3, 0.1, 0.03)


@dataclass(frozen=True)
class Probe:
    first_layer: int
    last_layer: int
    penalty: float
    ridge: Ridge
    calibration: EqualPriors

    def scores(self, embeddings: np.ndarray) -> Scores:
        """`embeddings` is indexed by utterance, layer and unit."""
        return self.calibration.scores(self.ridge.raw_scores(_joined(embeddings, self.first_layer, self.last_layer)))


def fit_probe(embeddings: np.ndarray, design: Design, fold: Fold) -> tuple[Probe, FoldScores]:
    training, labels, classes = embeddings[fold.training], design.labels[fold.training], len(design.classes)
    inner: dict[tuple[int, int, float], np.ndarray] = {}
    for layers in layer_ranges(embeddings.shape[1]):
        features = _joined(training, *layers)
        for fitted, scored in fold.inner_splits():
            for penalty, ridge in zip(
                PENALTIES, fit_ridges(features[fitted], labels[fitted], classes, PENALTIES), strict=True
            ):
                inner.setdefault((*layers, penalty), np.empty((len(labels), classes)))[scored] = ridge.raw_scores(
                    features[scored]
                )
    first, last, penalty = best = max(inner, key=lambda choice: mean_auc(labels, inner[choice]))
    (ridge,) = fit_ridges(_joined(training, first, last), labels, classes, [penalty])
    # A ridge's scores are small, and the calibration's own penalty expects about unit size.
    spread = inner[best].std() or 1.0
    unit = EqualPriors.fit(inner[best] / spread, labels)
    probe = Probe(first, last, penalty, ridge, EqualPriors(unit.weights / spread, unit.intercepts))
    return probe, FoldScores(probe.scores(embeddings[fold.held_out]), probe.calibration.scores(inner[best]))


def layer_ranges(layers: int) -> list[tuple[int, int]]:
    """All, then the lower, middle and upper half. One layer alone is a noisier choice and seldom a better one."""
    last, half = layers - 1, layers // 2
    return list(dict.fromkeys([(0, last), (0, half), (half // 2, half // 2 + half), (last - half, last)]))


def _joined(embeddings: np.ndarray, first: int, last: int) -> np.ndarray:
    return embeddings[:, first : last + 1].reshape(len(embeddings), (last + 1 - first) * embeddings.shape[2])
