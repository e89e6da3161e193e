"""Choosing beams that spread a recogniser's accuracy evenly, from its accuracy at a few."""

import math
from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

# Each is tried in this order.
WIDER: tuple[float, ...] = (6, 8, 10, 13, 16, 20, 25)
NARROWER: tuple[float, ...] = (4, 3, 2, 1, 0.5, 0.25)
LEVEL_GAIN = 0.03  # as a share of the accuracy; a step that gains no more has levelled off
NEGLIGIBLE = 0.5  # points of accuracy
LOWEST_SHARE = 0.3  # of the top accuracy, under which the curve is of no interest
LEAST_ACCURACY = 5  # percent; any recogniser gets a few short words by chance
FEWEST_BEAMS, LARGEST_STEP = 6, 12  # points of accuracy between neighbours


def survey(accuracy_at: Callable[[float], float]) -> dict[float, float]:
    """The accuracy at wider beams until it levels off, and at narrower ones until little is left of it."""
    found = {WIDER[0]: accuracy_at(WIDER[0])}
    for before, beam in pairwise(WIDER):
        found[beam] = accuracy_at(beam)
        if _is_level(found[before], found[beam]):
            break
    for beam in NARROWER if max(found.values()) >= LEAST_ACCURACY else ():
        found[beam] = accuracy_at(beam)
        if found[beam] <= LOWEST_SHARE * max(found.values()):
            break
    return dict(sorted(found.items()))


def spread_beams(accuracies: Mapping[float, float]) -> list[float]:
    """The widest is one step past where the accuracy is at its top, to allow for the small sample."""
    beams, curve = np.array(list(accuracies)), np.maximum.accumulate(list(accuracies.values()))
    top = min(int(np.argmax(curve >= curve[-1] - NEGLIGIBLE)) + 1, len(beams) - 1)
    beams, curve = beams[: top + 1], curve[: top + 1]
    lowest = max(curve[0], LOWEST_SHARE * curve[-1])
    count = max(FEWEST_BEAMS, math.ceil((curve[-1] - lowest) / LARGEST_STEP) + 1)
    strictly_rising = curve + 1e-6 * beams
    between = np.interp(np.linspace(lowest, curve[-1], count)[:-1], strictly_rising, beams)
    chosen = sorted({*map(_rounded, between), float(beams[-1])})
    while len(chosen) < count:  # where the curve is too flat or too steep to part them
        narrow, wide = max(pairwise([0.0, *chosen]), key=lambda gap: gap[1] - gap[0])
        chosen = sorted([*chosen, round((narrow + wide) / 2, 2)])
    return chosen


def _is_level(before: float, after: float) -> bool:
    return after >= LEAST_ACCURACY and after - before <= LEVEL_GAIN * after


def _rounded(beam: float) -> float:
    """Coarsely, so that a small change of the sample seldom makes a beam that is yet to be decoded."""
    steps = 20 if beam < 1 else 4
    return round(beam * steps) / steps
