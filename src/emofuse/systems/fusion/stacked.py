"""Stacked fusion: a calibrated linear model over any number of subsystems' held-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax

from emofuse.evaluation.calibration import log_probabilities
from emofuse.evaluation.scores import Scores
from emofuse.systems.fusion.base import Fusion

CLIP = 4  # standard deviations; salience sums have long tails
PENALTY = 0.1


@dataclass(frozen=True)
class Stack(Fusion):
    """One weight for each subsystem, never negative, so one that knows nothing can at worst get a small one.

    The classes are weighted equally, which puts the threshold where UAR is highest.
    """

    kind = "stacked"

    std: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(cls, inner: Sequence[Scores], labels: np.ndarray) -> Self:
        from scipy.optimize import minimize  # slow to import, and needed only to fit

        std = np.array([np.sqrt(_centred(system).var(axis=0).mean()) or 1.0 for system in inner])
        inputs = _inputs(inner, std)
        systems, rows, classes = inputs.shape
        truth = np.eye(classes)[labels]
        balance = (rows / (classes * truth.sum(axis=0)))[labels, None]

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            weights, intercepts = np.split(parameters, [systems])
            logs = log_softmax(np.tensordot(weights, inputs, 1) + intercepts, axis=1)
            excess = balance * (np.exp(logs) - truth)
            gradient = np.concatenate([np.tensordot(inputs, excess, 2) + PENALTY * weights, excess.sum(axis=0)])
            return PENALTY / 2 * weights @ weights - np.sum(balance * truth * logs), gradient

        bounds = [(0, None)] * systems + [(None, None)] * classes
        found = minimize(loss, np.zeros(systems + classes), jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(std, found[:systems], found[systems:])

    def scores(self, systems: Sequence[Scores]) -> Scores:
        return log_probabilities(np.tensordot(self.weights, _inputs(systems, self.std), 1) + self.intercepts)

    def choices(self, parts: Sequence[str]) -> dict[str, float]:
        return {f"weight_{part}": weight for part, weight in zip(parts, self.weights, strict=True)}


def _centred(system: Scores) -> np.ndarray:
    return system.by_class - system.by_class.mean(axis=1, keepdims=True)


def _inputs(systems: Sequence[Scores], std: np.ndarray) -> np.ndarray:
    return np.clip(np.stack([_centred(system) for system in systems]) / std[:, None, None], -CLIP, CLIP)
