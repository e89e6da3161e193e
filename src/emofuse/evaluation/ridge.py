"""Ridge regression on class indicators, the linear model for every kind of embedding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve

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
    scaled -= centre
    scaled *= np.sqrt(balance)[:, None]
    targets = (targets - base_rates) * np.sqrt(balance)[:, None]
    by_rows = len(labels) < features.shape[1]  # solve whichever system is smaller
    gram, right = (scaled @ scaled.T, targets) if by_rows else (scaled.T @ scaled, scaled.T @ targets)
    solutions = np.hstack([_solved(gram, penalty, right) for penalty in penalties])
    weights = (scaled.T @ solutions if by_rows else solutions).astype(float)
    return [Ridge(means, std, own, base_rates - centre @ own) for own in np.hsplit(weights, len(penalties))]


def raw_scores_of_each(ridges: Sequence[Ridge], features: np.ndarray) -> list[np.ndarray]:
    """For those of one call of `fit_ridges`."""
    weights, intercepts = (np.hstack([getattr(each, name) for each in ridges]) for name in ("weights", "intercepts"))
    return np.hsplit(replace(ridges[0], weights=weights, intercepts=intercepts).raw_scores(features), len(ridges))


def _solved(gram: np.ndarray, penalty: float, right: np.ndarray) -> np.ndarray:
    matrix = gram.T.copy(order="F")
    matrix[np.diag_indices_from(matrix)] += penalty
    return cho_solve(cho_factor(matrix, lower=True, overwrite_a=True, check_finite=False), right, check_finite=False)


def _standardised(features: np.ndarray, means: np.ndarray, std: np.ndarray) -> np.ndarray:
    scaled = features - means
    scaled /= std
    np.clip(scaled, -CLIP, CLIP, out=scaled)
    scaled /= np.float32(np.sqrt(len(means)))
    return scaled
