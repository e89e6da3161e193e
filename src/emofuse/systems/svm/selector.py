"""The gain-ratio ranking as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from emofuse.systems.svm.gain_ratio import rank_features


class GainRatioSelector(SelectorMixin, BaseEstimator):
    """Keep the `k` features with the highest information gain ratio.

    Each feature is cut into bins by the MDL rule of Fayyad and Irani (1993). Its score is
    (H(class) - H(class | bin)) / H(bin), as in Weka's GainRatioAttributeEval. Fill missing values first.

    After `fit`, `scores_` holds each feature's ratio and `order_` the features from best to worst.
    """

    def __init__(self, k: int = 320) -> None:
        self.k = k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not isinstance(self.k, int | np.integer) or self.k < 1:
            raise ValueError(f"k must be a whole number from 1 up, not {self.k!r}.")
        features, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.order_, self.scores_ = rank_features(features, np.unique(labels, return_inverse=True)[1])
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.argsort(self.order_) < self.k

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
