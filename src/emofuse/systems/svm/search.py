"""Nested cross-validation of the SVM: choosing inside one fold's training speakers."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.evaluation.sampling import sampled
from emofuse.evaluation.scores import FoldScores, Scores
from emofuse.runtime.jobs import progress
from emofuse.study.settings import SvmGrid
from emofuse.systems.base import Features
from emofuse.systems.svm.ensemble import Kernel, SvmEnsemble, SvmParameters
from emofuse.systems.svm.fitted import FittedSvm
from emofuse.systems.svm.split import Selection, Split

# An SVM's cost grows with the square of its rows, and a search fits hundreds. So past these sizes they get a sample:
# what is scored, the candidates for it, and the candidates of a rough search.
MOST_ROWS, CHOOSING_ROWS, ROUGH_ROWS = 40_000, 3_000, 1_500

# From the rows to fit on and the rows to score, the features of each. Some features are themselves fitted.
FeatureSource = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class SvmSettings:
    selection: Selection
    parameters: SvmParameters


class FoldSearch:
    """`groups` holds each feature's group."""

    def __init__(
        self, source: FeatureSource, groups: np.ndarray, design: Design, fold: Fold, grid: SvmGrid, seed: int
    ) -> None:
        def split(training_rows: np.ndarray, scored_rows: np.ndarray, ranked: bool) -> tuple[Split, np.ndarray]:
            training_rows = training_rows[sampled(design.labels[training_rows], MOST_ROWS, seed)]
            training, scored = source(training_rows, scored_rows)
            return Split(training, design.labels[training_rows], scored, groups, ranked), scored

        self.fold, self.grid, self.seed = fold, grid, seed
        self.classes, self.labels = len(design.classes), design.labels[fold.training]
        self.counts = sorted({min(count, len(groups)) for count in grid.feature_counts})
        self.outer, self._held_out = split(fold.training, fold.held_out, ranked=True)
        self.inner = [
            (scored, split(fold.training[fitted], fold.training[scored], ranked=self.counts[0] < len(groups))[0])
            for fitted, scored in fold.inner_splits()
        ]
        self._most_inner_rows = max(len(split.labels) for _, split in self.inner)
        self._choosing_rows, self._calibrating_rows = CHOOSING_ROWS, self._most_inner_rows
        self._inner_scores: dict[tuple[SvmSettings, int], np.ndarray] = {}
        self._latest: dict[SvmSettings, SvmEnsemble] = {}

    def rough(self) -> Self:
        """The same search, but choosing and calibrating on small samples. What it scores learns as usual."""
        rough = copy.copy(self)
        rough._choosing_rows = rough._calibrating_rows = ROUGH_ROWS
        return rough

    def candidates(self, kind: str) -> list[SvmParameters]:
        shapes: dict[str, Sequence[float]] = {"linear": [0], "polynomial": self.grid.degrees, "rbf": self.grid.gammas}
        return [
            SvmParameters(Kernel(kind, shape), cost, self.grid.balancing)
            for shape in sorted(shapes[kind])
            for cost in sorted(self.grid.costs)
        ]

    def pilot(self, count: int) -> SvmSettings:
        """The middle of the grid, which judges the feature counts."""
        candidates, costs = self.candidates(self.grid.kernel), len(self.grid.costs)
        return SvmSettings(Selection(count), candidates[len(candidates) // costs // 2 * costs + costs // 2])

    def tuned(self, selection: Selection, kind: str) -> SvmSettings:
        return self.best([SvmSettings(selection, parameters) for parameters in self.candidates(kind)])

    def chosen(self) -> SvmSettings:
        """As in the paper, first the number of features and then the kernel's settings."""
        selection = self.best([self.pilot(count) for count in self.counts]).selection
        return self.tuned(selection, self.grid.kernel)

    def best(self, candidates: Sequence[SvmSettings]) -> SvmSettings:
        """By the area under the ROC curve, which is steadier than UAR. The earliest wins a tie."""
        areas = [mean_auc(self.labels, scores) for scores in self._cross_validated(candidates, self._choosing_rows)]
        return candidates[areas.index(max(areas))]

    def fit(self, settings: SvmSettings) -> tuple[FittedSvm, Scores]:
        """The SVM of all training rows, and their inner scores."""
        (inner,) = self._cross_validated([settings], self._calibrating_rows)
        calibrator, columns = EqualPriorCalibrator.fit(inner, self.labels), self.outer.columns(settings.selection)
        ensemble = self._latest.get(settings)
        if ensemble is None:
            ensemble = self.outer.ensemble(settings.selection, [settings.parameters], self.classes, self.seed).pruned()
            if len(self._latest) < 1:  # the experiments come back to the first, which is the one that was chosen
                self._latest[settings] = ensemble
        return FittedSvm(columns, self.outer.scaler.of_columns(columns), ensemble, calibrator), calibrator.scores(inner)

    def scores(self, settings: SvmSettings) -> FoldScores:
        fitted, inner = self.fit(settings)
        return FoldScores(fitted.scores(Features(self._held_out)), inner)

    def _cross_validated(self, candidates: Sequence[SvmSettings], most_rows: int) -> list[np.ndarray]:
        most_rows = min(most_rows, self._most_inner_rows)
        waiting: dict[Selection, list[SvmParameters]] = {}
        for settings in candidates:
            if (settings, most_rows) not in self._inner_scores:
                waiting.setdefault(settings.selection, []).append(settings.parameters)
        for selection, grid in waiting.items():
            scores = np.empty((len(grid), len(self.labels), self.classes))
            for scored, split in progress(self.inner, f"inner folds with {selection.count} features"):
                ensemble = split.ensemble(selection, grid, self.classes, self.seed, most_rows)
                scores[:, scored] = ensemble.scores(split.scored_features(selection))
            for parameters, each in zip(grid, scores, strict=True):
                self._inner_scores[SvmSettings(selection, parameters), most_rows] = each
        return [self._inner_scores[settings, most_rows] for settings in candidates]


def fixed_features(features: np.ndarray) -> FeatureSource:
    return lambda training, scored: (features[training], features[scored])
