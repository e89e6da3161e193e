"""Late fusion by confidence rank (Metze et al. 2009, section 6): the more confident system decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from emofuse.evaluation.calibration import confidence_ranks
from emofuse.evaluation.metrics import uar_of_scores
from emofuse.evaluation.scores import Scores, margin
from emofuse.systems.fusion.base import Fusion

# The words' share of the vote. At 0 and at 1, one system decides alone.
WORD_SHARES = np.linspace(0, 1, 21)
TIE_BREAK = 1 + 1e-9  # in favour of the voice


@dataclass(frozen=True)
class RankFusion(Fusion):
    """Its two systems are the voice and then the words."""

    kind = "rank"

    training_confidences: np.ndarray  # a sorted row for each system
    word_share: float

    @classmethod
    def fit(cls, inner: Sequence[Scores], labels: np.ndarray) -> Self:
        confidences = np.sort([system.confidence for system in inner])
        votes = _votes(inner, confidences)
        recalls = np.array([uar_of_scores(labels, _weighted(*votes, share)) for share in WORD_SHARES])
        # Of equally good shares, take the one that leans most on the system that is better alone.
        best = WORD_SHARES[recalls >= recalls.max() - 1e-9]
        return cls(confidences, float(best[0] if recalls[0] >= recalls[-1] else best[-1]))

    def scores(self, systems: Sequence[Scores]) -> Scores:
        by_class = _weighted(*_votes(systems, self.training_confidences), self.word_share)
        return Scores(by_class, margin(by_class))

    def choices(self, parts: Sequence[str]) -> dict[str, float]:
        return {"word_share": self.word_share}


def _votes(systems: Sequence[Scores], confidences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each decision's rank, in the column of the class that it chose. Words that have no say go with the voice."""
    voice, words = (
        np.eye(system.by_class.shape[1])[system.predicted] * confidence_ranks(system.confidence, among)[:, None]
        for system, among in zip(systems, confidences, strict=True)
    )
    return voice, np.where(systems[1].has_say[:, None], words, voice)


def _weighted(voice: np.ndarray, words: np.ndarray, word_share: float) -> np.ndarray:
    return (1 - word_share) * TIE_BREAK * voice + word_share * words
