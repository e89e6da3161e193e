"""Counting a recogniser's substitutions, deletions and insertions."""

from collections import Counter

import pandas as pd

from emofuse.text.alignment import Pair, align_texts
from emofuse.text.spelling import Spelling

KINDS = ("substitution", "deletion", "insertion")
COUNTS = ["words", "substitutions", "deletions", "insertions"]


def word_errors(
    references: pd.DataFrame, hypotheses: pd.DataFrame, spelling: Spelling, unit: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """COUNTS for each utterance that has a transcript, and each error: id, kind, reference and hypothesis."""
    pairs = references[["id", "written"]].merge(hypotheses[["id", "written"]], on="id", validate="1:1")
    counts, errors = [], []
    for name, said, heard in pairs.itertuples(index=False):
        aligned = align_texts(said, heard, spelling, unit)
        own = [(name, _kind(pair), *pair) for pair in aligned if pair[0] != pair[1]]
        kinds = Counter(kind for _, kind, _, _ in own)
        counts.append((name, len(aligned) - kinds["insertion"], *(kinds[kind] for kind in KINDS)))
        errors += own
    return (
        pd.DataFrame(counts, columns=["id", *COUNTS]),
        pd.DataFrame(errors, columns=["id", "kind", "reference", "hypothesis"], dtype=str),
    )


def _kind(pair: Pair) -> str:
    return "insertion" if not pair[0] else "deletion" if not pair[1] else "substitution"
