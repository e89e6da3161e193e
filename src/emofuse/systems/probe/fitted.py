"""A fitted linear probe."""

from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.calibration import EqualPriorCalibrator
from emofuse.evaluation.ridge import Ridge
from emofuse.evaluation.scores import Scores
from emofuse.systems.base import Features, Fitted


@dataclass(frozen=True)
class FittedProbe(Fitted):
    kind = "probe"

    first_layer: int
    last_layer: int
    ridge: Ridge
    calibrator: EqualPriorCalibrator

    @property
    def deepest_layer(self) -> int:
        return self.last_layer

    def scores(self, features: Features) -> Scores:
        return self.calibrator.scores(
            self.ridge.raw_scores(of_layers(features.values, self.first_layer, self.last_layer))
        )


def of_layers(embeddings: np.ndarray, first: int, last: int) -> np.ndarray:
    """`embeddings` is indexed by utterance, layer and unit."""
    return Features(embeddings[:, first : last + 1]).flat
