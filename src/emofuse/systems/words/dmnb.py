"""Discriminative multinomial naive Bayes (Su et al. 2008), as Weka's DMNBtext has it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from emofuse.evaluation.scores import Scores
from emofuse.systems.words.bags import linear_scores, presence
from emofuse.systems.words.base import FittedNgrams, NgramClassifier, Ngrams


@dataclass(frozen=True)
class FittedDmnb(FittedNgrams):
    """Its scores are each class's log odds against the rest."""

    kind = "dmnb"

    known: np.ndarray  # whether it has seen each n-gram

    def scores_of(self, features: sparse.csr_array) -> Scores:
        return linear_scores(presence(features), self.weights, self.intercepts, self.known)


@dataclass(frozen=True, kw_only=True)
class Dmnb(NgramClassifier):
    kind = "dmnb"

    every_column: bool = False  # whether columns that its rows lack count towards the vocabulary, as in Weka

    def fit(self, columns: Ngrams, features: sparse.csr_array, labels: np.ndarray, classes: int) -> FittedDmnb:
        """One pass over the rows in their order."""
        from emofuse.systems.words.dmnb_counts import log_odds  # here, so that applying a model does without Numba

        bags = presence(features)
        known = (np.bincount(bags.indices, minlength=bags.shape[1]) > 0) | self.every_column
        rows = bags.indptr.astype(np.int64), bags.indices.astype(np.int64), bags.data
        weights, intercepts = np.zeros((bags.shape[1], classes)), np.zeros(classes)
        for label in range(classes == 2, classes) if known.any() else ():
            weights[:, label], intercepts[label] = log_odds(*rows, labels == label, bags.shape[1], known.sum())
        if classes == 2:  # half to each side, so that the softmax of the scores is the probability
            weights, intercepts = weights[:, 1:] * [-0.5, 0.5], intercepts[1:] * [-0.5, 0.5]
        return FittedDmnb(columns, weights * known[:, None], intercepts, known)
