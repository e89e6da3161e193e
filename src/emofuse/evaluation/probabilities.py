"""From a system's own scores to the probability of each class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from emofuse.evaluation.pooling import LinearPool, rows_with_say
from emofuse.evaluation.scores import Scores


@dataclass(frozen=True)
class ProbabilityCalibrator:
    """The probabilities hold where the classes have the `shares` that they had in training."""

    pool: LinearPool
    shares: np.ndarray

    @classmethod
    def fit(cls, inner: Scores, labels: np.ndarray) -> Self:
        """As in Platt (1999), one made-up error for each class keeps a flawless record from giving certainty."""
        classes, rows = inner.by_class.shape[1], rows_with_say(inner, labels)
        sizes = np.bincount(labels[rows], minlength=classes)[:, None]
        targets = (np.eye(classes) * sizes + 2 / classes) / (sizes + 2)
        pool = LinearPool.fit([inner.of_rows(rows)], targets[labels[rows]])
        return cls(pool, np.bincount(labels, minlength=classes) / len(labels))

    def of(self, scores: Scores) -> np.ndarray:
        logits = self.pool.logits([scores])
        return np.where(scores.has_say[:, None], softmax(logits, axis=1), self.shares) if len(logits) else logits

    @property
    def at_a_tie(self) -> np.ndarray:
        """Where no class's score is ahead. With two classes, these are the thresholds of the decision."""
        return softmax(self.pool.intercepts)
