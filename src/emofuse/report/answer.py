"""How good the recogniser must be: each against its own widest beam, and all against the best words that there are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import speaker_counts
from emofuse.evaluation.design import Design
from emofuse.evaluation.intervals import paired_difference, uar_interval
from emofuse.report.word_tables import PLACE
from emofuse.study.names import NO_BEAM, REFERENCE, SIMULATED

Curve = dict[float, np.ndarray]  # a confusion matrix for each speaker, by beam
Curves = dict[tuple[str, str], Curve]  # by source and split
EVERY_RECOGNISER = "every recogniser"
NO_EMOTION, TOO_FEW = "no emotion shown in the words", "too few speakers"


def curves_of(design: Design, decisions: Mapping[str, pd.DataFrame]) -> Curves:
    """From each source's decisions, of one system at each beam."""
    curves: Curves = {}
    for source, table in decisions.items():
        for names, counts in speaker_counts(design, table, ["beam"]):
            curves.setdefault((source, names["split"]), {})[names["beam"]] = counts
    return curves


def answer_table(words: Curves, fused: Curves, accuracy: pd.DataFrame, margin: float) -> pd.DataFrame:
    """A row for each recogniser and split. Without references, the best is unknown, so each must come near all."""
    recognisers = list(dict.fromkeys(source for source, _ in words if source not in (REFERENCE, SIMULATED)))
    has_references = any(source == REFERENCE for source, _ in words)
    standards, accuracies, rows = [REFERENCE] if has_references else recognisers, accuracy.set_index(PLACE).wa, []
    for (source, split), curve in words.items():
        if source == REFERENCE:
            continue
        reference = _widest(words[REFERENCE, split]) if has_references else None
        verdict, beam = lowest_sufficient_beam(curve, reference, margin)
        row: dict[str, Any] = {"recogniser": source, "split": split, "verdict": verdict, "beam": beam, "margin": margin}
        row["wa"] = accuracies.get((source, beam, split), np.nan)
        is_testable = source != SIMULATED and standards != [source]
        if is_testable and any(beats_chance(_widest(words[name, split])) for name in standards):
            row["against"] = REFERENCE if has_references else EVERY_RECOGNISER
            for system, curves in {"words": words, "fused": fused}.items() if fused else [("words", words)]:
                best = [_widest(curves[name, split]) for name in standards]
                found = narrowest_within(curves[source, split], best, margin, len(recognisers))
                row[f"{system}_suffice"], row[f"{system}_beam"] = "not shown" if found is None else "yes", found
                row[f"{system}_wa"] = accuracies.get((source, found, split), np.nan)
        rows.append(row)
    across = [f"{system}_{name}" for system in ("words", "fused") for name in ("suffice", "beam", "wa")]
    table = pd.DataFrame(rows, columns=["recogniser", "split", "verdict", "beam", "margin", "wa", "against", *across])
    return table.astype({name: float for name in table if name.endswith(("beam", "wa"))})


def narrowest_within(curve: Curve, best: Sequence[np.ndarray], margin: float, comparisons: int = 1) -> float | None:
    """The narrowest beam that is shown to lose less than `margin` against each of `best`, as each wider one is.

    Testing goes from the widest down, and stops at the first failure. In that fixed order, one curve's tests need no
    correction for their number. `comparisons` is the number of curves.
    """
    sufficient = None
    for beam in sorted(curve, reverse=True):
        others = (each for each in best if each is not curve[beam])
        if not all(paired_difference(curve[beam], each, comparisons)[1] > -margin for each in others):
            break
        sufficient = beam
    return sufficient


def lowest_sufficient_beam(curve: Curve, reference: np.ndarray | None, margin: float) -> tuple[str, float]:
    """Against the curve's own widest beam: a verdict, and a beam if there is one to give."""
    widest, *narrower = sorted(curve, reverse=True)
    if len(curve[widest]) < 2:
        return TOO_FEW, np.nan
    # Misrecognition can itself betray an emotion, so the true words must carry it as well.
    if not all(beats_chance(counts) for counts in (curve[widest], reference) if counts is not None):
        return NO_EMOTION, np.nan
    if not narrower:
        return "no beam" if widest == NO_BEAM else "only one beam", np.nan
    sufficient = narrowest_within(curve, [curve[widest]], margin) or widest
    if sufficient == narrower[-1]:
        return "every beam suffices", sufficient
    # With no beam passed and no loss shown either, the data cannot tell.
    if sufficient == widest and paired_difference(curve[narrower[0]], curve[widest])[2] >= 0:
        return TOO_FEW, np.nan
    return "found", sufficient


def beats_chance(by_speaker: np.ndarray) -> bool:
    classes = by_speaker.any(axis=(0, 2)).sum()
    return bool(uar_interval(by_speaker)[1] > 100 / classes)


def _widest(curve: Curve) -> np.ndarray:
    return curve[max(curve)]
