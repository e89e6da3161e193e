"""Ridge regression on class indicators, the linear model for every kind of embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

CLIP = 3  # standard deviations


@dataclass(frozen=True)
class Ridge:
    means: np.ndarray
    std: np.ndarray
    weights: np.ndarray  # feature by class
    intercepts: np.ndarray

    def raw_scores(self, features: np.ndarray) -> np.ndarray:
        return _standardised(features, self.means, self.std) @ self.weights + self.intercepts


def fit_ridges(features: np.ndarray, labels: np.ndarray, classes: int, penalties: Sequence[float]) -> list[Ridge]:
    """One model for each penalty, with the classes weighted equally and the rows scaled to about unit length."""
    means, std = features.mean(axis=0), features.std(axis=0)
    std = np.where(std > 1e-6, std, np.inf).astype(np.float32)
    sizes = np.bincount(labels, minlength=classes)
    balance = (len(labels) / (np.count_nonzero(sizes) * sizes[labels])).astype(np.float32)
    scaled, targets = _standardised(features, means, std), np.eye(classes, dtype=np.float32)[labels]
    centre, base_rates = balance @ scaled / len(labels), balance @ targets / len(labels)
    scaled, targets = (scaled - centre) * np.sqrt(balance)[:, None], (targets - base_rates) * np.sqrt(balance)[:, None]
    by_rows = len(labels) < features.shape[1]  # solve whichever system is smaller
    gram, right = (scaled @ scaled.T, targets) if by_rows else (scaled.T @ scaled, scaled.T @ targets)
    models = []
    for penalty in penalties:
        solution = solve(gram + penalty * np.eye(len(gram)), right, assume_a="pos", check_finite=False)
        weights = scaled.T @ solution if by_rows else solution
        models.append(Ridge(means, std, weights, base_rates - centre @ weights))
    return models


def _standardised(features: np.ndarray, means: np.ndarray, std: np.ndarray) -> np.ndarray:
    return np.clip((features - means) / std, -CLIP, CLIP) / np.float32(np.sqrt(len(means)))
