"""The claims that people will make, each as a paired difference with its interval."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions, speaker_counts
from emofuse.evaluation.design import Design
from emofuse.evaluation.intervals import paired_difference
from emofuse.evaluation.scores import SystemScores
from emofuse.study.names import ACOUSTIC, FINAL, NO_BEAM, REFERENCE, WORDS, of_recogniser
from emofuse.systems.lineup import Lineup

# A confusion matrix for each speaker, by recogniser, classifier, beam, training and split.
WordCounts = dict[tuple[Any, ...], np.ndarray]


def word_counts(design: Design, decisions: dict[str, pd.DataFrame]) -> WordCounts:
    return {
        (source, *names.values()): counts
        for source, table in decisions.items()
        for names, counts in speaker_counts(design, table, ["classifier", "beam", "training"])
    }


def differences_table(
    design: Design, systems: dict[str, SystemScores], lineup: Lineup, words: WordCounts
) -> pd.DataFrame:
    """UAR of the first named less that of the second."""
    decisions = decision_table(
        design,
        (each for name, system in systems.items() for each in held_out_decisions(design, system, system=name)),
    )
    counts = {tuple(names.values()): each for names, each in speaker_counts(design, decisions, ["system"])}
    rows = [
        (
            f"{first} - {second}",
            "",
            "",
            np.nan,
            split,
            *paired_difference(counts[first, split], counts[second, split]),
        )
        for first, second in _compared(lineup)
        for split in ("dev", "test")
        if (first, split) in counts and (second, split) in counts
    ]
    columns = ["comparison", "recogniser", "classifier", "beam", "split", "difference", "low", "high"]
    return pd.DataFrame([*rows, *sorted(_word_differences(words), key=lambda row: row[0])], columns=columns)


def _compared(lineup: Lineup) -> list[tuple[str, str]]:
    """Each newer system with the papers' and the final one, and each other form of a system with the plain one."""
    baseline = ACOUSTIC if ACOUSTIC in lineup.voice else WORDS
    further = [name for name in lineup.plain_voice if name != baseline]
    others = [(of_recogniser(name, own), name) for name in (WORDS, "stacked") for own in lineup.further_words.values()]
    stacks = [
        name for name, fused in lineup.fusions.items() if fused.method != "rank" and name not in lineup.plain_forms
    ]
    with_words = [name for name in stacks if {WORDS, *lineup.further_words} & set(lineup.fusions[name].parts)]
    return [
        *[("fusion", ACOUSTIC), ("fusion", WORDS), ("stacked", "fusion")],
        *lineup.plain_forms.items(),
        *((name, baseline) for name in further + stacks),
        *((FINAL, name) for name in further),
        *((name, str(lineup.voice_alone)) for name in with_words if lineup.voice_alone != baseline),
        *others,
    ]


def _word_differences(words: WordCounts) -> Iterator[tuple[Any, ...]]:
    for (source, classifier, beam, training, split), matched in words.items():
        if training != "matched" or source == REFERENCE:
            continue
        others = {
            "hypotheses - references": (REFERENCE, classifier, NO_BEAM, "matched", split),
            "matched - best": (source, classifier, beam, "best", split),
        }
        for comparison, other in others.items():
            if other in words:
                yield comparison, source, classifier, beam, split, *paired_difference(matched, words[other])
