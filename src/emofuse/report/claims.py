"""The claims that people will make, each as a paired difference with its interval."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions, speaker_counts
from emofuse.evaluation.design import Design
from emofuse.evaluation.intervals import paired_difference, uar_interval
from emofuse.evaluation.scores import SystemScores
from emofuse.study.names import ACOUSTIC, CHOSEN, FINAL, NO_BEAM, REFERENCE, WORDS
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
    """Each newer system with the papers' one and with the final one, and each normalised system with its plain form."""
    baseline = ACOUSTIC if ACOUSTIC in lineup.voice else WORDS
    further = [name for name in lineup.plain_voice if name != baseline]
    stacks = [
        name for name, fused in lineup.fusions.items() if fused.method != "rank" and name not in lineup.plain_forms
    ]
    return [
        *[("fusion", ACOUSTIC), ("fusion", WORDS), ("stacked", "fusion")],
        *lineup.plain_forms.items(),
        *((name, baseline) for name in further + stacks),
        *((FINAL, name) for name in further),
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


def answer_table(words: WordCounts, accuracy: pd.DataFrame, margin: float) -> pd.DataFrame:
    """For each swept recogniser and split, the narrowest beam that is shown to be good enough."""
    curves: dict[tuple[str, str], dict[float, np.ndarray]] = {}
    for (source, classifier, beam, training, split), counts in words.items():
        if classifier == CHOSEN and training == "matched" and beam != NO_BEAM:
            curves.setdefault((source, split), {})[beam] = counts
    rows = [
        (
            source,
            split,
            *lowest_sufficient_beam(curve, words.get((REFERENCE, CHOSEN, NO_BEAM, "matched", split)), margin),
            margin,
        )
        for (source, split), curve in curves.items()
    ]
    table = pd.DataFrame(rows, columns=["recogniser", "split", "verdict", "beam", "margin"]).astype(
        {"recogniser": str, "split": str, "beam": float}
    )
    return table.merge(accuracy[["recogniser", "beam", "split", "wa"]], how="left")


def lowest_sufficient_beam(
    curve: dict[float, np.ndarray], reference: np.ndarray | None, margin: float
) -> tuple[str, float]:
    """A verdict, and a beam if there is one to give.

    Beams are tested from the widest down, and testing stops at the first that is not shown to lose less
    than `margin`. In that fixed order, the tests need no correction for their number.
    """
    widest, *narrower = sorted(curve, reverse=True)
    if len(curve[widest]) < 2:
        return "too few speakers", np.nan
    # Misrecognition can itself betray an emotion, so the true words must carry it as well.
    if not all(beats_chance(counts) for counts in (curve[widest], reference) if counts is not None):
        return "no emotion shown in the words", np.nan
    if not narrower:
        return "only one beam", np.nan
    sufficient = widest
    for beam in narrower:
        _, low, high = paired_difference(curve[beam], curve[widest])
        if low <= -margin:
            # With no beam passed and no loss shown either, the data cannot tell.
            return ("too few speakers", np.nan) if sufficient == widest and high >= 0 else ("found", sufficient)
        sufficient = beam
    return "every beam suffices", sufficient


def beats_chance(by_speaker: np.ndarray) -> bool:
    classes = by_speaker.any(axis=(0, 2)).sum()
    return bool(uar_interval(by_speaker)[1] > 100 / classes)
