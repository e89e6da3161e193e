"""A linear SVM on bags of n-grams."""

import numpy as np
from scipy import sparse

from emofuse.linguistic.bags import BagModel, unit_bags


def fit_word_svm(counts: sparse.csr_array, labels: np.ndarray, classes: int, cost: float) -> BagModel:
    """Each class against the rest, both sides weighted equally, on TF-IDF bags of unit length."""
    import sklearn.svm  # here, since it takes a second and the other classifiers do without it

    occurrences = np.bincount(counts.indices, minlength=counts.shape[1])
    known = np.flatnonzero(occurrences)
    rarities = (occurrences > 0) * (1 + np.log((1 + len(labels)) / (1 + occurrences)))
    bags = unit_bags(counts, rarities)[:, known]
    weights, intercepts = np.zeros((counts.shape[1], classes)), np.zeros(classes)
    for label in range(classes == 2, classes):
        own = labels == label
        if not len(known):  # a beam that found no word
            intercepts[label] = 2 * own.mean() - 1
            continue
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            machine = sklearn.svm.LinearSVC(C=cost, dual=True, tol=0.01, random_state=0)
            machine.fit(bags, own, sample_weight=(len(own) / (2 * np.bincount(own)))[own.astype(int)])
        weights[known, label], intercepts[label] = machine.coef_[0], machine.intercept_[0]
    if classes == 2:
        weights[:, 0], intercepts[0] = -weights[:, 1], -intercepts[1]
    return BagModel(weights, intercepts, rarities)
