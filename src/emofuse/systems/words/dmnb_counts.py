"""The one pass in which DMNB learns."""

import numpy as np

from emofuse.runtime.compiled import compiled


@compiled
def log_odds(
    starts: np.ndarray, words: np.ndarray, amounts: np.ndarray, own: np.ndarray, columns: int, vocabulary: int
) -> tuple[np.ndarray, float]:
    """Each utterance adds to its side's counts only as much as the model so far gets it wrong."""
    start = np.log(vocabulary + 1)
    word_counts, totals, class_counts = (
        np.full((columns, 2), start),
        np.full(2, (vocabulary + 1) * start),
        np.ones(2),
    )
    ratios = np.zeros(columns)
    for row in range(len(own)):
        side = int(own[row])
        odds, length = np.log(class_counts[1] / class_counts[0]), 0.0
        for entry in range(starts[row], starts[row + 1]):
            odds += amounts[entry] * ratios[words[entry]]
            length += amounts[entry]
        odds -= length * np.log(totals[1] / totals[0])
        loss = 1 / (1 + np.exp(odds if side else -odds))
        for entry in range(starts[row], starts[row + 1]):
            word = words[entry]
            word_counts[word, side] += loss * amounts[entry]
            ratios[word] = np.log(word_counts[word, 1] / word_counts[word, 0])
        class_counts[side] += loss
        totals[side] += loss * length
    return ratios - np.log(totals[1] / totals[0]), np.log(class_counts[1] / class_counts[0])
