"""Checking, fitting and searching a scikit-learn classifier."""

from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.runtime.errors import InputError, suggestion
from emofuse.runtime.jobs import progress
from emofuse.systems.base import Fit
from emofuse.systems.own.scikit_learn.fitted import LEAF, Estimator, FittedEstimator, Forest, Linear
from emofuse.systems.scaling import Scaler

LINEAR = (LinearDiscriminantAnalysis, LinearSVC, LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier)
FORESTS = (DecisionTreeClassifier, ExtraTreesClassifier, RandomForestClassifier)
MOST_CANDIDATES = 200


def candidates(
    path: str, options: dict[str, Any], grid: dict[str, list[Any]], seed: int, classes: list[str]
) -> list[Any]:
    """An unfitted estimator for each point of the grid."""
    module, _, name = path.rpartition(".")
    try:
        namespace = import_module(module)
    except (ImportError, ValueError) as error:
        raise InputError(
            f"The classifier {path} cannot be imported: {error}. A folder of your own goes on PYTHONPATH."
        ) from error
    kind = getattr(namespace, name, None)
    if not (isinstance(kind, type) and issubclass(kind, BaseEstimator) and issubclass(kind, ClassifierMixin)):
        known = (each for each in dir(namespace) if each[0].isupper())
        raise InputError(f"{path} is not a scikit-learn classifier. {suggestion(name, known)}")
    if len(points := ParameterGrid(grid)) > MOST_CANDIDATES:
        raise InputError(f"The grid of {path} has {len(points)} points, and the limit is {MOST_CANDIDATES}.")
    try:
        estimators = [kind(**options | point) for point in points]
        for estimator in estimators:
            if estimator.get_params().get("random_state", seed) is None:
                estimator.set_params(random_state=seed)
            if isinstance(weights := estimator.get_params().get("class_weight"), dict):
                if unknown := weights.keys() - set(classes):
                    raise ValueError(f"there is no class '{min(unknown)}'. {suggestion(min(unknown), classes)}")
                estimator.set_params(class_weight={classes.index(name): weight for name, weight in weights.items()})
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise InputError(f"The classifier {path} does not take its `options` or `grid`: {error}") from error
    return estimators


def can_be_saved(estimator: Any) -> bool:
    """A subclass may score in its own way."""
    return type(estimator) in LINEAR + FORESTS


def fit_best(estimators: list[Any], searched: list[str], features: np.ndarray, design: Design, fold: Fold) -> Fit:
    """The one with the greatest area under the ROC curve on the inner folds, calibrated as the SVM is."""
    training, labels = features[fold.training], design.labels[fold.training]
    inner = np.empty((len(estimators), len(labels), len(design.classes)))
    for fitted, scored in progress(list(fold.inner_splits()), "inner folds"):
        scaler = Scaler.fit(training[fitted])
        for number, estimator in enumerate(estimators):
            inner[number, scored] = _fitted(estimator, scaler, training[fitted], labels[fitted]).raw_scores(
                training[scored]
            )
    best = int(np.argmax([mean_auc(labels, scores) for scores in inner]))
    calibrator = EqualPriorCalibrator.fit_any_scale(inner[best], labels)
    final = FittedEstimator(_fitted(estimators[best], Scaler.fit(training), training, labels), calibrator)
    chosen = ", ".join(f"{name}={getattr(estimators[best], name)}" for name in searched)
    return Fit(final, calibrator.scores(inner[best]), {"options": chosen} if chosen else {})


def _fitted(unfitted: Any, scaler: Scaler, features: np.ndarray, labels: np.ndarray) -> Estimator:
    try:
        estimator = unfitted.__sklearn_clone__().fit(scaler.standardised(features), labels)
    except ValueError as error:
        raise InputError(
            f"{type(unfitted).__name__} could not be fitted on the standardised features: {error}"
        ) from error
    if type(estimator) in LINEAR:
        return Estimator(scaler, linear=Linear(np.atleast_2d(estimator.coef_).T, np.atleast_1d(estimator.intercept_)))
    if type(estimator) in FORESTS:
        return Estimator(
            scaler, forest=_forest([each.tree_ for each in getattr(estimator, "estimators_", [estimator])])
        )
    return Estimator(scaler, live=estimator)


def _forest(trees: list[Any]) -> Forest:
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    return Forest(
        roots,
        np.concatenate([np.where(own == LEAF, LEAF, own + root) for own, root in zip(children, roots, strict=True)]),
        np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate([tree.value[:, 0] for tree in trees]),
    )
