"""Measures of a classifier, all but NCE in percent. Confusion counts have the true class in rows."""

import numpy as np


def confusion(labels: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    return np.bincount(labels * classes + predicted, minlength=classes**2).reshape(classes, classes)


def confusion_by_group(labels: np.ndarray, predicted: np.ndarray, classes: int, groups: np.ndarray) -> np.ndarray:
    """One confusion matrix for each group, in the groups' sorted order."""
    names, members = np.unique(groups, return_inverse=True)
    cells = (members * classes + labels) * classes + predicted
    return np.bincount(cells, minlength=len(names) * classes**2).reshape(len(names), classes, classes)


def uar(counts: np.ndarray) -> np.ndarray:
    """Unweighted average recall, over the classes that occur."""
    totals = counts.sum(axis=-1)
    recalls = counts.diagonal(axis1=-2, axis2=-1) / np.maximum(totals, 1)
    return 100 * recalls.sum(axis=-1) / (totals > 0).sum(axis=-1)


def war(counts: np.ndarray) -> np.ndarray:
    """Weighted average recall, which is accuracy."""
    return 100 * counts.trace(axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))


def macro_f1(counts: np.ndarray) -> np.ndarray:
    """The mean F1 of the classes that occur or are predicted."""
    involved = counts.sum(axis=-1) + counts.sum(axis=-2)
    f1 = 2 * counts.diagonal(axis1=-2, axis2=-1) / np.maximum(involved, 1)
    return 100 * f1.sum(axis=-1) / (involved > 0).sum(axis=-1)


def mean_auc(labels: np.ndarray, by_class: np.ndarray) -> float:
    """The area under the ROC curve of each class against the rest, averaged over those that occur."""
    areas = []
    for label in np.unique(labels):
        own, rest = by_class[labels == label, label], np.sort(by_class[labels != label, label])
        beaten = np.searchsorted(rest, own, "left") + np.searchsorted(rest, own, "right")
        areas.append(beaten.mean() / (2 * len(rest)) if len(rest) else 0.5)
    return 100 * float(np.mean(areas))


def detection_curve(wanted: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False alarms, recall and precision as the threshold falls to each distinct score."""
    steps = np.unique(-scores, return_inverse=True)[1]
    hits, false_alarms = (np.cumsum(np.bincount(steps, weights)) for weights in (wanted, ~wanted))
    return 100 * false_alarms / false_alarms[-1], 100 * hits / hits[-1], 100 * hits / (hits + false_alarms)


def uar_of_scores(labels: np.ndarray, by_class: np.ndarray) -> float:
    return float(uar(confusion(labels, by_class.argmax(axis=1), by_class.shape[1])))


def nce(right: np.ndarray, confidence: np.ndarray) -> float:
    """Normalised cross entropy: 1 for perfect confidences, 0 for a constant one equal to the accuracy."""
    accuracy = right.mean()
    if accuracy in (0, 1):
        return np.nan
    constant = accuracy * np.log2(accuracy) + (1 - accuracy) * np.log2(1 - accuracy)
    clipped = np.clip(confidence, 1e-7, 1 - 1e-7)
    return float(1 - np.log2(np.where(right, clipped, 1 - clipped)).mean() / constant)
