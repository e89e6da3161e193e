"""From a system's own scores to ranks and probabilities, by way of the training speakers' held-out scores.

scikit-learn is imported only to fit, so that applying a saved model starts quickly.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax

from emofuse.evaluation.scores import Scores, margin

COST = 10.0


@dataclass(frozen=True)
class EqualPriorCalibrator:
    """A logistic map from class scores to the log probabilities that equally common classes would have.

    Class weights alone leave an SVM leaning to the majority once the training rows are separable.
    """

    weights: np.ndarray  # score by class
    intercepts: np.ndarray

    @classmethod
    def fit(cls, held_out_scores: np.ndarray, labels: np.ndarray) -> Self:
        model = _logistic(held_out_scores, labels)
        if len(model.classes_) == 2:  # scikit-learn then gives the log odds of the second class
            return cls(model.coef_.T * [-0.5, 0.5], model.intercept_ * [-0.5, 0.5])
        return cls(model.coef_.T, model.intercept_)

    @classmethod
    def fit_any_scale(cls, held_out_scores: np.ndarray, labels: np.ndarray) -> Self:
        """The penalty in `fit` expects scores of about unit size, as an SVM's are."""
        std = held_out_scores.std() or 1.0
        unit = cls.fit(held_out_scores / std, labels)
        return cls(unit.weights / std, unit.intercepts)

    def scores(self, raw: np.ndarray) -> Scores:
        return log_probabilities(raw @ self.weights + self.intercepts)


@dataclass(frozen=True)
class Detector:
    """Raises an alarm for one class, at a threshold that is set by the false alarms that can be borne."""

    target: int
    non_target_scores: np.ndarray  # the inner detection scores of every other class, sorted

    @classmethod
    def fit(cls, inner: Scores, labels: np.ndarray, target: int) -> Self:
        return cls(target, np.sort(detection_scores(inner.by_class, target)[labels != target]))

    def threshold(self, false_alarm_percent: float) -> float:
        """A new utterance of another class lies above this with at most that chance. Too few examples give infinity."""
        allowed = int(false_alarm_percent / 100 * (len(self.non_target_scores) + 1) + 1e-9)
        return float(self.non_target_scores[-allowed]) if allowed else np.inf

    def decide(self, scores: Scores, false_alarm_percent: float) -> np.ndarray:
        alarm = detection_scores(scores.by_class, self.target) > self.threshold(false_alarm_percent)
        others = np.where(np.arange(scores.by_class.shape[1]) == self.target, -np.inf, scores.by_class)
        return np.where(alarm, self.target, others.argmax(axis=1))


def detection_scores(by_class: np.ndarray, target: int) -> np.ndarray:
    return by_class[:, target] - np.delete(by_class, target, axis=1).max(axis=1)


def confidence_ranks(confidence: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each value's rank in `among`, scaled to lie strictly between 0 and 1. Ties share their mean rank."""
    ordered = np.sort(among)
    below, up_to = (np.searchsorted(ordered, confidence, side) for side in ("left", "right"))
    return (below + up_to + 1) / (2 * (len(ordered) + 1))


def log_probabilities(logits: np.ndarray) -> Scores:
    by_class = log_softmax(logits, axis=1) if len(logits) else logits
    return Scores(by_class, margin(by_class))


def _logistic(features: np.ndarray, labels: np.ndarray) -> Any:
    """The cost goes in as every row's weight, which is the same, since its own name differs between releases."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=1000, class_weight="balanced")
    return model.fit(features, labels, np.full(len(labels), COST))
