"""From the final system's parts to a label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emofuse.evaluation.calibration import ConfidenceCalibrator, Detector
from emofuse.evaluation.scores import Scores
from emofuse.systems.fusion.base import Fusion


@dataclass(frozen=True)
class Decider:
    fusion: Fusion | None  # None for a system of one part
    confidence: ConfidenceCalibrator
    detector: Detector

    def scores(self, parts: Sequence[Scores]) -> Scores:
        return self.fusion.scores(parts) if self.fusion else parts[0]

    def decide(self, scores: Scores, false_alarm_percent: float | None) -> tuple[np.ndarray, np.ndarray]:
        """Each utterance's class, and the probability that it is right."""
        if false_alarm_percent:
            return self.detector.decide(scores, false_alarm_percent)
        return scores.predicted, self.confidence.of(scores)
