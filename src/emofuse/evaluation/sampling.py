"""Seeded samples of rows that keep each class's share."""

import numpy as np


def sampled(labels: np.ndarray, most: int | None, seed: int) -> np.ndarray:
    """About `most` random rows, with the same share of each class and at least one of each."""
    count = min(most or len(labels), len(labels))
    by_class = shuffled_by_class(labels, seed)
    firsts = np.unique(labels[by_class], return_index=True)[1]
    return np.unique(by_class[np.append(np.arange(count) * len(labels) // count, firsts)])


def shuffled_by_class(labels: np.ndarray, seed: int) -> np.ndarray:
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]
