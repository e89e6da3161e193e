"""A linear SVM on TF-IDF bags of n-grams."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from emofuse.evaluation.scores import Scores
from emofuse.systems.words.bags import linear_scores, unit_bags
from emofuse.systems.words.base import FittedNgrams, NgramClassifier, Ngrams


@dataclass(frozen=True)
class FittedWordSvm(FittedNgrams):
    kind = "svm"

    idf: np.ndarray  # 0 for an n-gram that it has not seen

    def scores_of(self, features: sparse.csr_array) -> Scores:
        return linear_scores(unit_bags(features, self.idf), self.weights, self.intercepts, self.idf > 0)


@dataclass(frozen=True, kw_only=True)
class WordSvm(NgramClassifier):
    kind = "svm"

    cost: float

    def fit(self, columns: Ngrams, features: sparse.csr_array, labels: np.ndarray, classes: int) -> FittedWordSvm:
        """Each class against the rest, both sides weighted equally, on bags of unit length."""
        import sklearn.svm  # here, since it takes a second and applying a saved model does without it

        occurrences = np.bincount(features.indices, minlength=features.shape[1])
        known = np.flatnonzero(occurrences)
        idf = np.where(occurrences, 1 + np.log((1 + len(labels)) / (1 + occurrences)), 0)
        bags = unit_bags(features, idf)[:, known]
        weights, intercepts = np.zeros((features.shape[1], classes)), np.zeros(classes)
        for label in range(classes == 2, classes):
            own = labels == label
            if not len(known):  # a beam that found no word
                intercepts[label] = 2 * own.mean() - 1
                continue
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                machine = sklearn.svm.LinearSVC(C=self.cost, dual=True, tol=0.01, random_state=0)
                machine.fit(bags, own, sample_weight=(len(own) / (2 * np.bincount(own)))[own.astype(int)])
            weights[known, label], intercepts[label] = machine.coef_[0], machine.intercept_[0]
        if classes == 2:
            weights[:, 0], intercepts[0] = -weights[:, 1], -intercepts[1]
        return FittedWordSvm(columns, weights, intercepts, idf)
