"""Support vector machines on precomputed kernels, so that many settings share one matrix product."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from emofuse.evaluation.sampling import shuffled_by_class

LARGEST_KERNEL = 10_000  # rows; the matrices then take 1.6 GB
ROWS_AT_ONCE = 2_000


@dataclass(frozen=True, order=True)
class Kernel:
    """With d features: x.y / d, or (x.y / d + 1) ** shape, or exp(-shape * |x - y|^2 / d)."""

    kind: str
    shape: float = 0

    def of_products(self, products: np.ndarray, row_squares: np.ndarray, column_squares: np.ndarray) -> np.ndarray:
        if self.kind == "linear":
            return products
        if self.kind == "polynomial":
            return (products + 1) ** int(self.shape)
        exponents = products - row_squares[:, None] / 2
        exponents -= column_squares / 2
        exponents *= 2 * self.shape
        return np.exp(exponents, out=exponents)


@dataclass(frozen=True, order=True)
class SvmParameters:
    kernel: Kernel
    cost: float
    balancing: str  # `weights`, or `split` for the 2009 paper's parts of the majority class


@dataclass(frozen=True)
class SvmEnsemble:
    """For each setting, SVMs that tell each class from the rest, as weights on the training rows."""

    points: np.ndarray
    settings: tuple[SvmParameters, ...]
    weights: np.ndarray  # setting, training row, class
    intercepts: np.ndarray  # setting, class

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Indexed by setting, row and class."""
        scores = np.repeat(self.intercepts[:, None, :], len(features), axis=1)
        support = np.flatnonzero(self.weights.any(axis=(0, 2)))
        for rows in _blocks(len(features), ROWS_AT_ONCE):
            for block in _blocks(len(support), LARGEST_KERNEL):
                for members, matrix in _kernel_matrices(features[rows], self.points[support[block]], self.settings):
                    scores[members, rows] += matrix @ self.weights[members][:, support[block]]
        return scores

    def pruned(self) -> "SvmEnsemble":
        """The same scores from the support vectors alone."""
        support = self.weights.any(axis=(0, 2))
        return SvmEnsemble(self.points[support], self.settings, self.weights[:, support], self.intercepts)


def fit_ensemble(
    features: np.ndarray, labels: np.ndarray, classes: int, settings: Sequence[SvmParameters], seed: int
) -> SvmEnsemble:
    """Past LARGEST_KERNEL rows, the rows are dealt into equal parts, and the parts' SVMs are averaged."""
    weights, intercepts = np.zeros((len(settings), len(labels), classes)), np.zeros((len(settings), classes))
    parts = _dealt(labels, -(-len(labels) // LARGEST_KERNEL), seed)
    for rows in parts:
        points = features[rows]
        for members, matrix in _kernel_matrices(points, points, settings):
            for index in members:
                # With two classes, one machine serves both.
                for label in range(classes == 2, classes):
                    weight, intercept = _one_against_rest(matrix, labels[rows] == label, settings[index], seed)
                    weights[index, rows, label] = weight / len(parts)
                    intercepts[index, label] += intercept / len(parts)
    if classes == 2:
        weights[..., 0], intercepts[:, 0] = -weights[..., 1], -intercepts[:, 1]
    return SvmEnsemble(features, tuple(settings), weights, intercepts)


def _kernel_matrices(
    rows: np.ndarray, columns: np.ndarray, settings: Sequence[SvmParameters]
) -> Iterator[tuple[list[int], np.ndarray]]:
    """Each distinct kernel's matrix, with the settings that use it. The next one overwrites it."""
    width = max(rows.shape[1], 1)
    products = rows @ columns.T
    products /= width
    row_squares, column_squares = (np.einsum("ij,ij->i", side, side) / width for side in (rows, columns))
    matrix = np.empty(products.shape)
    ordered = sorted(range(len(settings)), key=lambda index: settings[index])
    for kernel, members in groupby(ordered, key=lambda index: settings[index].kernel):
        for block in _blocks(len(rows), 64):  # small enough to stay in the processor's cache
            matrix[block] = kernel.of_products(products[block], row_squares[block], column_squares)
        yield list(members), matrix


def _one_against_rest(
    matrix: np.ndarray, own: np.ndarray, setting: SvmParameters, seed: int
) -> tuple[np.ndarray, float]:
    weights = np.zeros(len(own))
    if own.all() or not own.any():  # one of several parts may lack a rare class
        return weights, 1.0 if own.all() else -1.0
    if setting.balancing == "weights":
        balance = len(own) / (2 * np.bincount(own))
        return _solve(matrix, own, setting.cost, balance[own.astype(int)])
    minority, majority = sorted((np.flatnonzero(own), np.flatnonzero(~own)), key=len)
    parts = np.array_split(np.random.default_rng(seed).permutation(majority), round(len(majority) / len(minority)))
    intercept = 0.0
    for part in parts:
        rows = np.sort(np.concatenate([minority, part]))
        part_weights, part_intercept = _solve(matrix[np.ix_(rows, rows)], own[rows], setting.cost, None)
        weights[rows] += part_weights / len(parts)
        intercept += part_intercept / len(parts)
    return weights, intercept


def _solve(matrix: np.ndarray, own: np.ndarray, cost: float, balance: np.ndarray | None) -> tuple[np.ndarray, float]:
    import sklearn.svm  # here, so that applying a saved model does without it

    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        machine = sklearn.svm.SVC(kernel="precomputed", C=cost, cache_size=400).fit(matrix, own, sample_weight=balance)
    weights = np.zeros(len(own))
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, float(machine.intercept_[0])


def _dealt(labels: np.ndarray, count: int, seed: int) -> list[np.ndarray]:
    """Rows in `count` random parts that have the same share of each class."""
    by_class = shuffled_by_class(labels, seed)
    return [np.sort(by_class[part::count]) for part in range(count)]


def _blocks(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))
