"""Stacked fusion: a calibrated linear model over any number of subsystems' held-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from emofuse.evaluation.calibration import log_probabilities
from emofuse.evaluation.pooling import LinearPool, rows_with_say
from emofuse.evaluation.scores import Scores
from emofuse.systems.fusion.base import Fusion


@dataclass(frozen=True)
class Stack(Fusion):
    """The classes are weighted equally, which puts the threshold where UAR is highest."""

    kind = "stacked"

    pool: LinearPool
    without_last: LinearPool | None = None  # for where the last subsystem, which is the words, has no say

    @classmethod
    def fit(cls, inner: Sequence[Scores], labels: np.ndarray) -> Self:
        rows, classes = rows_with_say(inner[-1], labels), inner[0].by_class.shape[1]
        pool = LinearPool.fit([each.of_rows(rows) for each in inner], _balanced(labels[rows], classes))
        return cls(pool, LinearPool.fit(inner[:-1], _balanced(labels, classes)))

    def scores(self, systems: Sequence[Scores]) -> Scores:
        logits = self.pool.logits(systems)
        if self.without_last:
            logits = np.where(systems[-1].has_say[:, None], logits, self.without_last.logits(systems[:-1]))
        return log_probabilities(logits)

    def choices(self, parts: Sequence[str]) -> dict[str, float]:
        return {f"weight_{part}": weight for part, weight in zip(parts, self.pool.weights, strict=True)}


def _balanced(labels: np.ndarray, classes: int) -> np.ndarray:
    truth = np.eye(classes)[labels]
    return truth * len(labels) / (classes * truth.sum(axis=0))
