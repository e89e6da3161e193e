"""A fitted scikit-learn classifier. A linear model or a forest is kept as arrays, and so can be saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.scores import Scores
from emofuse.systems.base import Features, Fitted
from emofuse.systems.scaling import Scaler

LEAF = -1
LEAST_PROBABILITY = 0.01  # a forest's 0 is no certainty


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray  # feature by class, or one column for the second of two
    intercepts: np.ndarray


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end."""

    roots: np.ndarray
    children: np.ndarray  # left and right, or LEAF
    features: np.ndarray
    thresholds: np.ndarray
    probabilities: np.ndarray  # node by class

    def mean_probabilities(self, features: np.ndarray) -> np.ndarray:
        nodes, rows = np.tile(self.roots, (len(features), 1)), np.arange(len(features))[:, None]
        while (inner := self.children[nodes, 0] != LEAF).any():
            goes_right = features[rows, self.features[nodes]] > self.thresholds[nodes]
            nodes = np.where(inner, self.children[nodes, goes_right.astype(int)], nodes)
        return self.probabilities[nodes].mean(axis=1)


@dataclass(frozen=True)
class Estimator:
    """It has one of the three. Only a pickle could hold a `live` one, so that is never saved."""

    scaler: Scaler
    linear: Linear | None = None
    forest: Forest | None = None
    live: Any = None

    def raw_scores(self, features: np.ndarray) -> np.ndarray:
        scaled = self.scaler.standardised(features)
        if self.linear:
            scores = scaled @ self.linear.weights + self.linear.intercepts
        elif self.forest:
            scores = np.log(self.forest.mean_probabilities(scaled) + LEAST_PROBABILITY)
        elif hasattr(self.live, "decision_function"):
            scores = self.live.decision_function(scaled).reshape(len(scaled), -1)
        elif hasattr(self.live, "predict_proba"):
            scores = np.log(self.live.predict_proba(scaled) + LEAST_PROBABILITY)
        else:
            scores = np.eye(len(self.live.classes_))[self.live.predict(scaled)]
        return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


@dataclass(frozen=True)
class FittedEstimator(Fitted):
    kind = "scikit-learn"

    estimator: Estimator
    calibrator: EqualPriorCalibrator

    def scores(self, features: Features) -> Scores:
        if not len(features.values):  # scikit-learn refuses that
            return self.calibrator.scores(np.empty((0, len(self.calibrator.weights))))
        return self.calibrator.scores(self.estimator.raw_scores(features.flat))
