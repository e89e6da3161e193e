"""A fitted SVM with its selection, scaling and calibration."""

from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.scores import Scores
from emofuse.systems.base import Features, Fitted
from emofuse.systems.scaling import Scaler
from emofuse.systems.svm.ensemble import SvmEnsemble


@dataclass(frozen=True)
class FittedSvm(Fitted):
    kind = "svm"

    columns: np.ndarray
    scaler: Scaler
    ensemble: SvmEnsemble
    calibrator: EqualPriorCalibrator

    def scores(self, features: Features) -> Scores:
        """Log probabilities under equal priors, so that the highest one is the best guess for UAR."""
        return self.calibrator.scores(self.ensemble.scores(self.scaler.standardised(features.flat[:, self.columns]))[0])
