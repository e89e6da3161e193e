"""The RBF grid search beside GridSearchCV: 10,000 utterances, 320 features, 9 settings, 3 folds."""

from one_core import report, timed

import resource

import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from emofuse.systems.svm.ensemble import Kernel, SvmParameters, fit_ensemble
from emofuse.evaluation.metrics import mean_auc

FEATURES, COSTS, GAMMAS = 320, (1, 3, 10), (0.1, 0.3, 1)
SETTINGS = [SvmParameters(Kernel("rbf", gamma), cost, "weights") for cost in COSTS for gamma in GAMMAS]


def corpus(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Correlated features and noisy labels, about as hard as the papers' task."""
    features, labels = make_classification(
        size, FEATURES, n_informative=30, n_redundant=170, weights=[2 / 3], flip_y=0.3, random_state=0
    )
    return scale(features), labels, np.arange(size) % 3


def search(features: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    features, areas = features.astype(np.float32), []
    for held_out in (folds == fold for fold in range(3)):
        scores = fit_ensemble(features[~held_out], labels[~held_out], 2, SETTINGS, 0).scores(features[held_out])
        areas.append([mean_auc(labels[held_out], each) for each in scores])
    return np.mean(areas, axis=0)


def peak_gib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


features, labels, folds = corpus(10_000)
ours, areas = timed(lambda: search(features, labels, folds))
print(f"peak memory {peak_gib():.2f} GiB")
grid = {"C": COSTS, "gamma": [gamma / FEATURES for gamma in GAMMAS]}
peer = GridSearchCV(SVC(class_weight="balanced"), grid, scoring="roc_auc", cv=PredefinedSplit(folds), refit=False)
report("10,000 utterances", ours, timed(lambda: peer.fit(features, labels))[0])
gap = np.abs(areas - 100 * peer.cv_results_["mean_test_score"]).max()
print(f"same choice: {areas.argmax() == peer.best_index_}; areas under the curve differ by {gap:.4f} points at most")

features, labels, folds = corpus(16_000)
seconds, areas = timed(lambda: search(features, labels, folds))
print(f"16,000 utterances, past one kernel: {seconds:.0f} s, best area {areas.max():.1f}, peak {peak_gib():.2f} GiB")
