"""Counting substitutions, deletions and insertions as NIST's sclite does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emofuse.compiled import compiled

COUNTS = ["words", "substitutions", "deletions", "insertions"]
SUBSTITUTION_COST, GAP_COST = 4, 3


def count_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions."""
    numbers: dict[str, int] = {}
    said, heard = (
        np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int64)
        for words in (reference, hypothesis)
    )
    return _align(said, heard)


def error_table(references: pd.DataFrame, hypotheses: pd.DataFrame, unit: str) -> pd.DataFrame:
    """COUNTS for each utterance that has a transcript. `unit` is `word` or `character`."""
    pairs = references.merge(hypotheses[["id", "words"]], on="id", validate="1:1")
    rows = []
    for text, words in zip(pairs.text, pairs.words, strict=True):
        said, heard = (text.split(), words) if unit == "word" else (text.replace(" ", ""), "".join(words))
        rows.append((len(said), *count_errors(said, heard)))
    return pairs[["id"]].join(pd.DataFrame(rows, columns=COUNTS))


@compiled
def _align(said: np.ndarray, heard: np.ndarray) -> tuple[int, int, int]:
    """Each cell holds the cost and the substitutions of its best path; the rest follows from those."""
    costs, swaps = GAP_COST * np.arange(len(heard) + 1), np.zeros(len(heard) + 1, np.int64)
    for row in range(len(said)):
        corner_cost, corner_swaps = costs[0], swaps[0]
        costs[0] += GAP_COST
        for column in range(1, len(heard) + 1):
            differs = int(said[row] != heard[column - 1])
            cost, swapped = corner_cost + SUBSTITUTION_COST * differs, corner_swaps + differs
            for neighbour in (column - 1, column):  # an insertion, then a deletion
                if costs[neighbour] + GAP_COST < cost:
                    cost, swapped = costs[neighbour] + GAP_COST, swaps[neighbour]
            corner_cost, corner_swaps = costs[column], swaps[column]
            costs[column], swaps[column] = cost, swapped
    gaps = (costs[-1] - SUBSTITUTION_COST * swaps[-1]) // GAP_COST
    deletions = (gaps + len(said) - len(heard)) // 2
    return swaps[-1], deletions, gaps - deletions
