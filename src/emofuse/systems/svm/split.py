"""One division of the rows into those that an SVM learns from and those that it scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.sampling import sampled
from emofuse.systems.scaling import Scaler
from emofuse.systems.svm.ensemble import SvmEnsemble, SvmParameters, fit_ensemble
from emofuse.systems.svm.gain_ratio import rank_features


@dataclass(frozen=True)
class Selection:
    """The `count` best features, of one group or of all."""

    count: int
    group: str | None = None


class Split:
    """Both sides are scaled and ranked by the training rows alone. Ranking is most of the work, and can be left out."""

    def __init__(
        self, training: np.ndarray, labels: np.ndarray, scored: np.ndarray, groups: np.ndarray, ranked: bool
    ) -> None:
        self.labels, self.groups, self.scaler = labels, groups, Scaler.fit(training)
        order, self.gain_ratios = np.arange(len(groups)), np.zeros(len(groups))
        if ranked:
            order, self.gain_ratios = rank_features(self.scaler.filled(training), labels)
        self.order = order[np.isfinite(self.scaler.std[order])]  # from best to worst, without those that never vary
        self.training, self.scored = self.scaler.standardised(training), self.scaler.standardised(scored)

    def columns(self, selection: Selection) -> np.ndarray:
        order = self.order[self.groups[self.order] == selection.group] if selection.group else self.order
        return order[: selection.count]

    def ensemble(
        self, selection: Selection, grid: Sequence[SvmParameters], classes: int, seed: int, most_rows: int | None = None
    ) -> SvmEnsemble:
        rows = sampled(self.labels, most_rows, seed)
        points = self.training[np.ix_(rows, self.columns(selection))]
        return fit_ensemble(points, self.labels[rows], classes, grid, seed)

    def scored_features(self, selection: Selection) -> np.ndarray:
        return self.scored[:, self.columns(selection)]
