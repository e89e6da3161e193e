"""Emotional salience (Lee and Narayanan 2005)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from emofuse.evaluation.scores import Scores
from emofuse.systems.words.base import FittedNgrams, NgramClassifier, Ngrams

TIE_BREAK = 1e-9


@dataclass(frozen=True)
class FittedSalience(FittedNgrams):
    """Its weights are the self mutual information i(v, k) = ln(P(k | v) / P(k))."""

    kind = "salience"

    salience: np.ndarray  # sal(v), the sum over k of P(k | v) i(v, k)

    def scores_of(self, features: sparse.csr_array) -> Scores:
        """The confidence is the highest salience in the utterance, and so 0 for an empty one."""
        highest, spoken = np.zeros(features.shape[0]), np.diff(features.indptr) > 0
        saliences = np.maximum(self.salience[features.indices], 0)
        highest[spoken] = np.maximum.reduceat(saliences, features.indptr[:-1][spoken])
        return Scores(features @ self.weights + self.intercepts, highest)


@dataclass(frozen=True, kw_only=True)
class Salience(NgramClassifier):
    kind = "salience"

    smoothing: float
    add_prior: bool
    confidence_order: int | None = None

    @property
    def longest(self) -> int:
        return self.confidence_order if self.confidence_weighted and self.confidence_order else self.order

    def fit(self, columns: Ngrams, features: sparse.csr_array, labels: np.ndarray, classes: int) -> FittedSalience:
        """P(k | v) is pulled to the prior as if by `smoothing` more occurrences, so an unseen n-gram says nothing."""
        members = np.eye(classes)[labels]
        priors = members.mean(axis=0)
        occurrences = features.T @ members
        totals = occurrences.sum(axis=1, keepdims=True)
        smoothed = (occurrences + self.smoothing * priors) / np.maximum(totals + self.smoothing, 1e-300)
        posteriors = np.where(totals > 0, smoothed, priors)
        known = priors > 0  # a fit inside an inner fold may lack a rare class, which then gets no evidence
        information = np.zeros_like(posteriors)
        information[:, known] = np.log(np.maximum(posteriors[:, known], 1e-300) / priors[known])
        # Without the prior, an utterance with no known word still needs an answer: the most common class.
        bias = np.log(np.maximum(priors, 0.5 / len(labels))) * (1 if self.add_prior else TIE_BREAK)
        return FittedSalience(columns, information, bias, rel_entr(posteriors, priors).sum(axis=1))
