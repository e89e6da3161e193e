"""Bags of words, which the SVM and DMNB both score with a linear model."""

import numpy as np
from scipy import sparse

from emofuse.evaluation.scores import Scores, margin


def linear_scores(bags: sparse.csr_array, weights: np.ndarray, intercepts: np.ndarray, known: np.ndarray) -> Scores:
    """An utterance with no `known` n-gram gets the intercepts' answer, and no confidence."""
    by_class = bags @ weights + intercepts
    return Scores(by_class, np.where(bags @ known > 0, margin(by_class), 0))


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    """1 where an n-gram occurs. With word confidences it is their sum, up to 1."""
    return sparse.csr_array((np.minimum(counts.data, 1.0), counts.indices, counts.indptr), shape=counts.shape)


def unit_bags(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    bags = presence(counts)
    bags.data *= idf[bags.indices]
    rows = np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr))
    bags.data /= np.maximum(np.sqrt(np.bincount(rows, bags.data**2, bags.shape[0])), 1e-12)[rows]
    return bags
