"""Voiced, unvoiced and silent frames: Rabiner and Sambur (1975), joined with the pitch track."""

import numpy as np

from emofuse.runtime.compiled import compiled
from emofuse.systems.acoustic.catalogue import REGIONS
from emofuse.systems.acoustic.frames import FRAMES_PER_SECOND, Frames

VOICED, UNVOICED, SILENT = (REGIONS.index(name) for name in ("voiced", "unvoiced", "silent"))
FLOOR_QUANTILE = 0.05
FRICATIVE_CROSSINGS = 2500  # a second
LONGEST_EXTENSION = 25  # frames


def zero_crossings(frames: Frames) -> np.ndarray:
    """Crossings a second in each frame."""
    signs = frames.samples >= 0
    crossed = np.diff(signs, prepend=signs[0]).reshape(frames.count, frames.hop)
    return np.count_nonzero(crossed, axis=1) * float(FRAMES_PER_SECOND)


def frame_regions(energy: np.ndarray, crossings: np.ndarray, voiced: np.ndarray) -> np.ndarray:
    """The index in REGIONS of each frame. Digital silence, whose energy is NaN, sets no threshold."""
    amplitude = np.sqrt(energy)
    sounding = np.sort(amplitude[np.isfinite(amplitude)])
    if not len(sounding):
        return np.full(len(energy), SILENT)
    # Utterances are cut tight, so the floor is a low quantile and not the first 100 ms.
    floor = sounding[int(FLOOR_QUANTILE * len(sounding))]
    lower = min(0.03 * (sounding[-1] - floor) + floor, 4 * floor)
    background = crossings[amplitude <= lower]
    noisy = crossings > max(FRICATIVE_CROSSINGS, background.mean() + 2 * background.std())
    speech = _grown((amplitude > 5 * lower) | voiced, amplitude > lower, len(energy))
    speech = _grown(speech, noisy, LONGEST_EXTENSION)
    return np.where(voiced, VOICED, np.where(speech, UNVOICED, SILENT))


@compiled
def _grown(seeds: np.ndarray, passable: np.ndarray, reach: int) -> np.ndarray:
    """The seeds, spread both ways through passable frames for `reach` frames at most."""
    grown = seeds.copy()
    for first, stop, step in ((0, len(seeds), 1), (len(seeds) - 1, -1, -1)):
        left = 0
        for frame in range(first, stop, step):
            left = reach + 1 if seeds[frame] else left - 1 if passable[frame] else 0
            grown[frame] |= left > 0
    return grown
