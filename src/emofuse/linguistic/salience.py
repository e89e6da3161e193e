"""Emotional salience (Lee and Narayanan 2005)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from emofuse.evaluation.scores import Scores

TIE_BREAK = 1e-9


@dataclass(frozen=True)
class Salience:
    information: np.ndarray  # i(v, k) = ln(P(k | v) / P(k)), n-gram by class
    salience: np.ndarray  # sal(v), the sum over k of P(k | v) i(v, k)
    bias: np.ndarray

    @classmethod
    def fit(cls, counts: sparse.csr_array, labels: np.ndarray, classes: int, smoothing: float, add_prior: bool) -> Self:
        """P(k | v) is pulled to the prior as if by `smoothing` more occurrences, so an unseen n-gram says nothing."""
        members = np.eye(classes)[labels]
        priors = members.mean(axis=0)
        occurrences = counts.T @ members
        totals = occurrences.sum(axis=1, keepdims=True)
        posteriors = np.where(
            totals > 0, (occurrences + smoothing * priors) / np.maximum(totals + smoothing, 1e-300), priors
        )
        known = priors > 0  # a fit inside an inner fold may lack a rare class, which then gets no evidence
        information = np.zeros_like(posteriors)
        information[:, known] = np.log(np.maximum(posteriors[:, known], 1e-300) / priors[known])
        # Without the prior, an utterance with no known word still needs an answer: the most common class.
        bias = np.log(np.maximum(priors, 0.5 / len(labels))) * (1 if add_prior else TIE_BREAK)
        return cls(information, rel_entr(posteriors, priors).sum(axis=1), bias)

    def scores(self, counts: sparse.csr_array) -> Scores:
        """The confidence is the highest salience in the utterance, and so 0 for an empty one."""
        highest = np.zeros(counts.shape[0])
        spoken = np.diff(counts.indptr) > 0
        highest[spoken] = np.maximum.reduceat(np.maximum(self.salience[counts.indices], 0), counts.indptr[:-1][spoken])
        return Scores(counts @ self.information + self.bias, highest)
