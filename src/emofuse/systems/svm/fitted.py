"""A fitted SVM with its selection, scaling and calibration."""

from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator, log_probabilities
from emofuse.evaluation.ridge import Ridge
from emofuse.evaluation.scores import Scores
from emofuse.systems.base import Features, Fitted
from emofuse.systems.scaling import Scaler
from emofuse.systems.svm.ensemble import SvmEnsemble


@dataclass(frozen=True)
class Discriminant:
    columns: np.ndarray
    scaler: Scaler
    ridge: Ridge
    slope: float

    def scores(self, features: np.ndarray) -> Scores:
        return log_probabilities(
            self.slope * self.ridge.raw_scores(self.scaler.standardised(features[:, self.columns]))
        )


@dataclass(frozen=True)
class FittedSvm(Fitted):
    kind = "svm"

    columns: np.ndarray
    scaler: Scaler
    ensemble: SvmEnsemble
    calibrator: EqualPriorCalibrator
    discriminant: Discriminant | None = None

    def scores(self, features: Features) -> Scores:
        """Log probabilities under equal priors, so that the highest one is the best guess for UAR."""
        own = self.calibrator.scores(self.ensemble.scores(self.scaler.standardised(features.flat[:, self.columns]))[0])
        return averaged(own, self.discriminant.scores(features.flat)) if self.discriminant else own


def averaged(first: Scores, second: Scores) -> Scores:
    return log_probabilities((first.by_class + second.by_class) / 2)
