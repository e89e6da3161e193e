"""The word classifiers as scikit-learn estimators on lists of strings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from emofuse.systems.words.base import FittedWords, Ngrams
from emofuse.systems.words.dmnb import Dmnb
from emofuse.systems.words.ngrams import Tokens, Vocabulary
from emofuse.systems.words.salience import Salience
from emofuse.systems.words.svm import WordSvm
from emofuse.text.spelling import Spelling

Texts: TypeAlias = Iterable[str] | sparse.sparray | sparse.spmatrix
Confidences = Iterable[Sequence[float]] | None


class _WordEstimator(ClassifierMixin, BaseEstimator):
    """Takes strings, which it normalises and counts, or a sparse matrix of counts.

    `confidences` has a number from 0 to 1 for each space-separated word of each string.
    """

    order: int

    def _fit_counts(self, ngrams: Ngrams, counts: sparse.csr_array, labels: np.ndarray) -> FittedWords:
        raise NotImplementedError

    def fit(self, X: Texts, y: ArrayLike, confidences: Confidences = None) -> Self:
        if self.order < 1:
            raise ValueError(f"order must be 1 or more, not {self.order}.")
        labels = column_or_1d(y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Fitting takes two classes or more.")
        source = X if sparse.issparse(X) else _tokens(X, confidences)
        self.vocabulary_ = Vocabulary.of(source, self.order) if isinstance(source, Tokens) else None
        counts = self._counts(source)
        check_consistent_length(counts, labels)
        self.model_ = self._fit_counts(Ngrams(self.vocabulary_ or Vocabulary([], []), True), counts, codes)
        return self

    def predict(self, X: Texts, confidences: Confidences = None) -> np.ndarray:
        by_class = self._by_class(X, confidences)
        return self.classes_[by_class.argmax(axis=1)]

    def decision_function(self, X: Texts, confidences: Confidences = None) -> np.ndarray:
        """A score for each class; with two classes, that of the second less that of the first."""
        by_class = self._by_class(X, confidences)
        return by_class[:, 1] - by_class[:, 0] if len(self.classes_) == 2 else by_class

    def get_feature_names_out(self) -> np.ndarray:
        check_is_fitted(self)
        if self.vocabulary_ is None:
            raise ValueError("An estimator that was fitted on a matrix does not know the words.")
        return self.vocabulary_.names()

    def _by_class(self, X: Texts, confidences: Confidences) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.scores_of(self._counts(X if sparse.issparse(X) else _tokens(X, confidences))).by_class

    def _counts(self, source: Any) -> sparse.csr_array:
        if isinstance(source, Tokens) != (self.vocabulary_ is not None):
            raise ValueError("Give strings to both fit and predict, or a sparse matrix to both.")
        if self.vocabulary_ is not None:
            return self.vocabulary_.counts(source, confidence_weighted=True)
        counts = sparse.csr_array(source, dtype=float, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        if not (counts.data >= 0).all():
            raise ValueError("Counts cannot be negative or NaN.")
        return counts

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.sparse = True
        tags.input_tags.two_d_array = False
        return tags


class SalienceClassifier(_WordEstimator):
    """Emotional salience (Lee and Narayanan 2005) of the n-grams up to `order` words long.

    With i(v, k) = ln(P(k | v) / P(k)), an utterance goes to the class k with the greatest sum of i(v, k)
    over its n-grams v. P(k | v) is pulled to P(k) as if by `smoothing` more occurrences. `add_prior`
    adds ln P(k) to the sum, which favours accuracy over UAR.

    After `fit`, `salience_` holds sal(v), the sum over k of P(k | v) i(v, k), without smoothing, in the
    order of `get_feature_names_out()`.
    """

    def __init__(self, order: int = 2, smoothing: float = 5.0, add_prior: bool = False) -> None:
        self.order = order
        self.smoothing = smoothing
        self.add_prior = add_prior

    def predict_proba(self, X: Texts, confidences: Confidences = None) -> np.ndarray:
        """The softmax of the scores, which is not calibrated."""
        return softmax(self._by_class(X, confidences), axis=1)

    def _fit_counts(self, ngrams: Ngrams, counts: sparse.csr_array, labels: np.ndarray) -> FittedWords:
        if self.smoothing < 0:
            raise ValueError(f"smoothing cannot be negative, as {self.smoothing} is.")
        classifier = Salience(order=self.order, smoothing=self.smoothing, add_prior=self.add_prior)
        self.salience_ = replace(classifier, smoothing=0).fit(ngrams, counts, labels, len(self.classes_)).salience
        return classifier.fit(ngrams, counts, labels, len(self.classes_))


class DMNBClassifier(_WordEstimator):
    """Discriminative multinomial naive Bayes (Su et al. 2008), with the probabilities of Weka's DMNBtext.

    In one pass, each utterance adds 1 - P(its class) to the counts of its class and of the words in it.
    So the order of the utterances matters. More than two classes are taken one against the rest.
    """

    def __init__(self, order: int = 1) -> None:
        self.order = order

    def predict_proba(self, X: Texts, confidences: Confidences = None) -> np.ndarray:
        return softmax(self._by_class(X, confidences), axis=1)

    def _fit_counts(self, ngrams: Ngrams, counts: sparse.csr_array, labels: np.ndarray) -> FittedWords:
        return Dmnb(order=self.order, every_column=True).fit(ngrams, counts, labels, len(self.classes_))


class BagOfWordsSVM(_WordEstimator):
    """A class-balanced linear SVM with the cost `C`, on the n-grams up to `order` words long.

    An n-gram that is present has the value 1 + ln((1 + N) / (1 + n)), where n of the N training
    utterances have it, and each utterance is scaled to unit length.
    """

    def __init__(self, order: int = 2, C: float = 0.03) -> None:
        self.order = order
        self.C = C

    def _fit_counts(self, ngrams: Ngrams, counts: sparse.csr_array, labels: np.ndarray) -> FittedWords:
        if not self.C > 0:
            raise ValueError(f"C must be above 0, not {self.C}.")
        return WordSvm(order=self.order, cost=self.C).fit(ngrams, counts, labels, len(self.classes_))


def _tokens(texts: Iterable[str], confidences: Confidences) -> Tokens:
    listed = list(texts)
    if isinstance(texts, str) or getattr(texts, "ndim", 1) > 1 or not all(isinstance(text, str) for text in listed):
        raise ValueError("Give a list of strings, one for each utterance, or a sparse matrix of counts.")
    spelling = Spelling()
    if confidences is None:
        return Tokens.of(spelling.normalise(text).split() for text in listed)
    weighted = [
        [
            (word, weight)
            for words, weight in zip(spelling.words_of(text.split()), weights, strict=True)
            for word in words
        ]
        for text, weights in zip(listed, confidences, strict=True)
    ]
    return Tokens.of(
        ([word for word, _ in pairs] for pairs in weighted),
        ([weight for _, weight in pairs] for pairs in weighted),
    )
