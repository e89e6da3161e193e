"""Bags of words, and the linear model that the SVM and DMNB both come down to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from emofuse.evaluation.scores import Scores, margin


@dataclass(frozen=True)
class BagModel:
    weights: np.ndarray  # n-gram by class
    intercepts: np.ndarray
    rarities: np.ndarray | None  # if given, bags are weighted by these and scaled to unit length

    def scores(self, counts: sparse.csr_array) -> Scores:
        """An empty utterance gets the intercepts' answer, and no confidence."""
        bags = presence(counts) if self.rarities is None else unit_bags(counts, self.rarities)
        by_class = bags @ self.weights + self.intercepts
        return Scores(by_class, margin(by_class) * (np.diff(counts.indptr) > 0))


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    """1 where an n-gram occurs. With word confidences it is their sum, up to 1."""
    return sparse.csr_array((np.minimum(counts.data, 1.0), counts.indices, counts.indptr), shape=counts.shape)


def unit_bags(counts: sparse.csr_array, rarities: np.ndarray) -> sparse.csr_array:
    bags = presence(counts)
    bags.data *= rarities[bags.indices]
    rows = np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr))
    bags.data /= np.maximum(np.sqrt(np.bincount(rows, bags.data**2, bags.shape[0])), 1e-12)[rows]
    return bags
