"""Late fusion by confidence rank (Metze et al. 2009, section 6): the more confident system decides."""

import numpy as np

from emofuse.evaluation.calibration import confidence_ranks
from emofuse.evaluation.metrics import uar_of_scores
from emofuse.evaluation.scores import FoldScores, Scores, margin

# The words' share of the vote. At 0 and at 1, one system decides alone.
WORD_SHARES = np.linspace(0, 1, 21)
TIE_BREAK = 1 + 1e-9  # in favour of the voice


def fuse_by_rank(voice: FoldScores, words: FoldScores, labels: np.ndarray) -> tuple[FoldScores, float]:
    """The fused scores and the words' share, which is tuned on the inner scores and their `labels`."""
    held_out = _votes(voice.held_out, voice.inner), _votes(words.held_out, words.inner)
    inner = _votes(voice.inner, voice.inner), _votes(words.inner, words.inner)
    recalls = np.array([uar_of_scores(labels, _weighted(*inner, share).by_class) for share in WORD_SHARES])
    # Of equally good shares, take the one that leans most on the system that is better alone.
    best = WORD_SHARES[recalls >= recalls.max() - 1e-9]
    share = float(best[0] if recalls[0] >= recalls[-1] else best[-1])
    return FoldScores(_weighted(*held_out, share), _weighted(*inner, share)), share


def _votes(scores: Scores, training: Scores) -> np.ndarray:
    """Each decision's rank, in the column of the class that it chose."""
    ranks = confidence_ranks(scores.confidence, among=training.confidence)
    return np.eye(scores.by_class.shape[1])[scores.predicted] * ranks[:, None]


def _weighted(voice: np.ndarray, words: np.ndarray, share: float) -> Scores:
    by_class = (1 - share) * TIE_BREAK * voice + share * words
    return Scores(by_class, margin(by_class))
