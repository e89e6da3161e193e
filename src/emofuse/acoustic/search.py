"""Choosing an SVM inside one fold's training speakers, and scoring the choice on those held out."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from emofuse.acoustic.split import Selection, Split
from emofuse.acoustic.svm import Kernel, Machines, Setting, sampled
from emofuse.evaluation.calibration import EqualPriors
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import mean_auc
from emofuse.evaluation.scores import FoldScores
from emofuse.jobs import progress

# An SVM's cost grows with the square of its rows, and a search fits hundreds. So past these sizes they get a sample:
# what is scored, the candidates for it, and the candidates of a rough search.
MOST_ROWS, CHOOSING_ROWS, ROUGH_ROWS = 40_000, 3_000, 1_500
# From the rows to fit on and the rows to score, the features of each. Some features are themselves fitted.
FeatureSource = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Recipe:
    selection: Selection
    setting: Setting


class FoldSearch:
    """`settings` is the study's `acoustic` section, and `groups` holds each feature's group."""

    def __init__(
        self,
        source: FeatureSource,
        groups: np.ndarray,
        design: Design,
        fold: Fold,
        settings: dict[str, Any],
        seed: int,
    ) -> None:
        def split(fitted_rows: np.ndarray, scored_rows: np.ndarray, ranked: bool) -> Split:
            fitted_rows = fitted_rows[sampled(design.labels[fitted_rows], MOST_ROWS, seed)]
            fitted, scored = source(fitted_rows, scored_rows)
            return Split(fitted, design.labels[fitted_rows], scored, groups, ranked)

        self.fold, self.settings, self.seed = fold, settings, seed
        self.classes, self.labels = len(design.classes), design.labels[fold.training]
        self.counts = sorted({min(count, len(groups)) for count in settings["feature_counts"]})
        self.outer = split(fold.training, fold.held_out, ranked=True)
        self._inner = [
            (scored, split(fold.training[fitted], fold.training[scored], ranked=self.counts[0] < len(groups)))
            for fitted, scored in fold.inner_splits()
        ]
        self._most_inner_rows = max(len(split.labels) for _, split in self._inner)
        self._choosing_rows, self._calibrating_rows = CHOOSING_ROWS, self._most_inner_rows
        self._inner_scores: dict[tuple[Recipe, int], np.ndarray] = {}
        self._held_out_scores: dict[Recipe, np.ndarray] = {}

    def rough(self) -> Self:
        """The same search, but choosing and calibrating on small samples. What it scores learns as usual."""
        rough = copy.copy(self)
        rough._choosing_rows = rough._calibrating_rows = ROUGH_ROWS
        return rough

    def grid(self, kind: str) -> list[Setting]:
        shapes = {"linear": [0], "polynomial": self.settings["degrees"], "rbf": self.settings["gammas"]}[kind]
        return [
            Setting(Kernel(kind, shape), cost, self.settings["balancing"])
            for shape in sorted(shapes)
            for cost in sorted(self.settings["costs"])
        ]

    def pilot(self, count: int) -> Recipe:
        """The middle of the grid, which judges the feature counts."""
        grid, costs = self.grid(self.settings["kernel"]), len(self.settings["costs"])
        return Recipe(Selection(count), grid[len(grid) // costs // 2 * costs + costs // 2])

    def tuned(self, selection: Selection, kind: str) -> Recipe:
        return self.best([Recipe(selection, setting) for setting in self.grid(kind)])

    def chosen(self) -> Recipe:
        """As in the paper, first the number of features and then the kernel's settings."""
        selection = self.best([self.pilot(count) for count in self.counts]).selection
        return self.tuned(selection, self.settings["kernel"])

    def best(self, recipes: Sequence[Recipe]) -> Recipe:
        """By the area under the ROC curve, which is steadier than UAR. The earliest wins a tie."""
        areas = [mean_auc(self.labels, scores) for scores in self._cross_validated(recipes, self._choosing_rows)]
        return recipes[areas.index(max(areas))]

    def scores(self, recipe: Recipe) -> FoldScores:
        """Log probabilities under equal priors, so that the highest one is the best guess for UAR."""
        if recipe not in self._held_out_scores:
            features = self.outer.scored_features(recipe.selection)
            self._held_out_scores[recipe] = self.machines(recipe).scores(features)[0]
        calibration, (inner,) = self.calibration(recipe), self._cross_validated([recipe], self._calibrating_rows)
        return FoldScores(calibration.scores(self._held_out_scores[recipe]), calibration.scores(inner))

    def machines(self, recipe: Recipe) -> Machines:
        return self.outer.machines(recipe.selection, [recipe.setting], self.classes, self.seed)

    def calibration(self, recipe: Recipe) -> EqualPriors:
        return EqualPriors.fit(self._cross_validated([recipe], self._calibrating_rows)[0], self.labels)

    def _cross_validated(self, recipes: Sequence[Recipe], most_rows: int) -> list[np.ndarray]:
        most_rows = min(most_rows, self._most_inner_rows)
        waiting: dict[Selection, list[Setting]] = {}
        for recipe in recipes:
            if (recipe, most_rows) not in self._inner_scores:
                waiting.setdefault(recipe.selection, []).append(recipe.setting)
        for selection, settings in waiting.items():
            scores = np.empty((len(settings), len(self.labels), self.classes))
            for scored, split in progress(self._inner, f"inner folds with {selection.count} features"):
                machines = split.machines(selection, settings, self.classes, self.seed, most_rows)
                scores[:, scored] = machines.scores(split.scored_features(selection))
            for setting, each in zip(settings, scores, strict=True):
                self._inner_scores[Recipe(selection, setting), most_rows] = each
        return [self._inner_scores[recipe, most_rows] for recipe in recipes]


def fixed_features(features: np.ndarray) -> FeatureSource:
    return lambda fitted, scored: (features[fitted], features[scored])
