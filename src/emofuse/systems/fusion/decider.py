"""From the final system's parts to a label and its probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from emofuse.evaluation.calibration import Detector, confidence_ranks, detection_scores
from emofuse.evaluation.probabilities import ProbabilityCalibrator
from emofuse.evaluation.scores import Scores
from emofuse.systems.fusion.base import Fusion


class Decisions(NamedTuple):
    labels: np.ndarray
    confidences: np.ndarray  # the probability that each label is right
    probabilities: np.ndarray  # by class


@dataclass(frozen=True)
class RankConfidence:
    """A model may give its confidences apart from its probabilities, by logistic maps that it has stored."""

    confidences: np.ndarray  # of the inner decisions, sorted
    intercepts: np.ndarray  # on a confidence's rank among those, by the class decided on
    slopes: np.ndarray
    slope: float  # with `intercept`, from a detection score to the probability of the target
    intercept: float
    other_accuracy: float  # how often an utterance of another class is given the right one of those

    def of_labels(self, scores: Scores) -> np.ndarray:
        rank = logit(confidence_ranks(scores.confidence, self.confidences))
        return expit(self.intercepts[scores.predicted] + self.slopes[scores.predicted] * rank)

    def of_alarms(self, scores: Scores, labels: np.ndarray, target: int) -> np.ndarray:
        chance = expit(self.slope * detection_scores(scores.by_class, target) + self.intercept)
        return np.where(labels == target, chance, (1 - chance) * self.other_accuracy)


@dataclass(frozen=True)
class Decider:
    fusion: Fusion | None  # None for a system of one part
    calibrator: ProbabilityCalibrator | None
    detector: Detector
    by_rank: RankConfidence | None = None

    def scores(self, parts: Sequence[Scores]) -> Scores:
        return self.fusion.scores(parts) if self.fusion else parts[0]

    def decide(self, scores: Scores, false_alarm_percent: float | None) -> Decisions:
        labels = self.detector.decide(scores, false_alarm_percent) if false_alarm_percent else scores.predicted
        chances = self.calibrator.of(scores) if self.calibrator else np.full(scores.by_class.shape, np.nan)
        if not self.by_rank:
            return Decisions(labels, chances[np.arange(len(labels)), labels], chances)
        if false_alarm_percent:
            return Decisions(labels, self.by_rank.of_alarms(scores, labels, self.detector.target), chances)
        return Decisions(labels, self.by_rank.of_labels(scores), chances)
