"""Information gain ratio after Fayyad and Irani's discretisation, as Weka's GainRatioAttributeEval."""

import numpy as np

from emofuse.runtime.compiled import compiled

COLUMNS_AT_ONCE = 64


def rank_features(features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns from best to worst, and each column's gain ratio. `labels` count from 0.

    Many ratios are exactly 0. Ties go to the greater gain of the best single cut, then to the
    earlier column.
    """
    counts = np.arange(len(labels) + 1)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    blocks = []
    for first in range(0, features.shape[1], COLUMNS_AT_ONCE):
        columns = np.ascontiguousarray(features[:, first : first + COLUMNS_AT_ONCE].T, dtype=np.float64)
        order = np.argsort(columns)
        blocks.append(_scores(np.take_along_axis(columns, order, axis=1), labels.astype(np.int64)[order], n_log_n))
    # Rounded, so that equal splits tie whatever the order of their sums.
    ratios, first_gains = np.concatenate(blocks).round(12).T
    return np.lexsort((-first_gains, -ratios)), ratios


@compiled
def _scores(values: np.ndarray, labels: np.ndarray, n_log_n: np.ndarray) -> np.ndarray:
    """The gain ratio and the first cut's gain for each row of sorted values.

    Information is counted in bits over all rows, which is entropy times their number.
    """
    total = values.shape[1]
    scores = np.zeros((len(values), 2))
    # Row i holds the class counts of the first i values.
    running = np.zeros((total + 1, labels.max() + 1), np.int64)
    for column in range(len(values)):
        for index in range(total):
            for label in range(running.shape[1]):
                running[index + 1, label] = running[index, label] + (labels[column, index] == label)
        gain, bins_information = 0.0, n_log_n[total]
        stretches = [(0, total)]
        while stretches:
            start, end = stretches.pop()
            cut, cut_gain, candidates = _best_cut(values[column], running, start, end, n_log_n)
            if end - start == total:
                scores[column, 1] = cut_gain / total
            if cut and cut_gain > np.log2(candidates) + _coding_cost(running, start, cut, end, n_log_n):
                gain += cut_gain
                stretches.append((start, cut))
                stretches.append((cut, end))
            else:
                bins_information -= n_log_n[end - start]
        scores[column, 0] = gain / bins_information if gain else 0.0
    return scores


@compiled
def _best_cut(
    values: np.ndarray, running: np.ndarray, start: int, end: int, n_log_n: np.ndarray
) -> tuple[int, float, int]:
    """The cut that gains most (0 if none gains), its gain, and how many cuts there were to try."""
    whole = least = _information(running, start, end, n_log_n)
    best = candidates = 0
    for cut in range(start + 1, end):
        if values[cut - 1] < values[cut]:
            candidates += 1
            left = n_log_n[cut - start] + n_log_n[end - cut]
            for label in range(running.shape[1]):
                left -= n_log_n[running[cut, label] - running[start, label]]
                left -= n_log_n[running[end, label] - running[cut, label]]
            if left < least - 1e-9:
                best, least = cut, left
    return best, whole - least, candidates


@compiled
def _coding_cost(running: np.ndarray, start: int, cut: int, end: int, n_log_n: np.ndarray) -> float:
    """log2(3^k - 2) - (k H - k1 H1 - k2 H2), where each k counts the classes that are present."""
    cost = 0.0
    for first, stop, sign in ((start, end, -1), (start, cut, 1), (cut, end, 1)):
        present = 0
        for label in range(running.shape[1]):
            present += running[stop, label] > running[first, label]
        cost += sign * present * _information(running, first, stop, n_log_n) / (stop - first)
        if sign < 0:
            cost += np.log2(3.0**present - 2)
    return cost


@compiled
def _information(running: np.ndarray, start: int, end: int, n_log_n: np.ndarray) -> float:
    bits = n_log_n[end - start]
    for label in range(running.shape[1]):
        bits -= n_log_n[running[end, label] - running[start, label]]
    return bits
