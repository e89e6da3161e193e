"""Discriminative multinomial naive Bayes (Su et al. 2008), as Weka's DMNBtext has it."""

import numpy as np
from scipy import sparse

from emofuse.compiled import compiled
from emofuse.linguistic.bags import BagModel, presence


def fit_dmnb(counts: sparse.csr_array, labels: np.ndarray, classes: int, every_column: bool = False) -> BagModel:
    """One pass over the rows in their order. The scores are each class's log odds against the rest.

    The vocabulary is the columns that occur in these rows, or else `every_column`.
    """
    bags = presence(counts)
    known = np.bincount(bags.indices, minlength=bags.shape[1]) > (-1 if every_column else 0)
    weights, intercepts = np.zeros((bags.shape[1], classes)), np.zeros(classes)
    for label in range(classes == 2, classes) if known.any() else ():
        weights[:, label], intercepts[label] = _log_odds(
            bags.indptr.astype(np.int64),
            bags.indices.astype(np.int64),
            bags.data,
            labels == label,
            bags.shape[1],
            known.sum(),
        )
    if classes == 2:  # half to each side, so that the softmax of the scores is the probability
        weights, intercepts = weights[:, 1:] * [-0.5, 0.5], intercepts[1:] * [-0.5, 0.5]
    return BagModel(weights * known[:, None], intercepts, None)


@compiled
def _log_odds(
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
