"""Logistic regression with one weight for each system's class scores. It stacks systems, and calibrates one alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax

from emofuse.evaluation.scores import Scores

CLIP = 4  # standard deviations; salience sums have long tails
PENALTY = 0.1


@dataclass(frozen=True)
class LinearPool:
    """No weight is negative, so a system that knows nothing can at worst get a small one."""

    std: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(cls, inner: Sequence[Scores], targets: np.ndarray) -> Self:
        """`targets` has each row's weight in the column of its class, or spread over the classes."""
        from scipy.optimize import minimize  # slow to import, and needed only to fit

        std = np.array([np.sqrt(_centred(system).var(axis=0).mean()) or 1.0 for system in inner])
        inputs, row_weights = _inputs(inner, std), targets.sum(axis=1, keepdims=True)
        systems, _, classes = inputs.shape

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            weights, intercepts = np.split(parameters, [systems])
            logs = log_softmax(np.tensordot(weights, inputs, 1) + intercepts, axis=1)
            excess = row_weights * np.exp(logs) - targets
            gradient = np.concatenate([np.tensordot(inputs, excess, 2) + PENALTY * weights, excess.sum(axis=0)])
            return PENALTY / 2 * weights @ weights - np.sum(targets * logs), gradient

        bounds = [(0, None)] * systems + [(None, None)] * classes
        found = minimize(loss, np.zeros(systems + classes), jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(std, found[:systems], found[systems:])

    def logits(self, systems: Sequence[Scores]) -> np.ndarray:
        return np.tensordot(self.weights, _inputs(systems, self.std), 1) + self.intercepts


def rows_with_say(scores: Scores, labels: np.ndarray) -> np.ndarray:
    """The rows to fit on. If those lack a class, they are all of them."""
    return (
        scores.has_say
        if len(np.unique(labels[scores.has_say])) == len(np.unique(labels))
        else np.ones(len(labels), bool)
    )


def _centred(system: Scores) -> np.ndarray:
    return system.by_class - system.by_class.mean(axis=1, keepdims=True)


def _inputs(systems: Sequence[Scores], std: np.ndarray) -> np.ndarray:
    return np.clip(np.stack([_centred(system) for system in systems]) / std[:, None, None], -CLIP, CLIP)
