"""One division of the rows into those that an SVM learns from and those that it scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emofuse.acoustic.preparation import Preparation
from emofuse.acoustic.svm import Machines, Setting, fit_machines, sampled


@dataclass(frozen=True)
class Selection:
    """The `count` best features, of one group or of all."""

    count: int
    group: str | None = None


class Split:
    """Both sides are prepared and ranked by the rows to fit on alone."""

    def __init__(
        self, fitted: np.ndarray, labels: np.ndarray, scored: np.ndarray, groups: np.ndarray, ranked: bool
    ) -> None:
        self.labels, self.groups = labels, groups
        self.preparation = Preparation.fit(fitted, labels if ranked else None)
        self.fitted, self.scored = map(self.preparation.standardised, (fitted, scored))

    def columns(self, selection: Selection) -> np.ndarray:
        order = self.preparation.order
        return (order[self.groups[order] == selection.group] if selection.group else order)[: selection.count]

    def machines(
        self, selection: Selection, settings: Sequence[Setting], classes: int, seed: int, most_rows: int | None = None
    ) -> Machines:
        rows = sampled(self.labels, most_rows, seed)
        points = self.fitted[np.ix_(rows, self.columns(selection))]
        return fit_machines(points, self.labels[rows], classes, settings, seed)

    def scored_features(self, selection: Selection) -> np.ndarray:
        return self.scored[:, self.columns(selection)]
