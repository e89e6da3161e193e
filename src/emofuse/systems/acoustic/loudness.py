"""Zwicker's loudness in sone (ISO 532-1, stationary method, free field), applied to each frame."""

from functools import cache

import numpy as np

from emofuse.runtime.compiled import compiled
from emofuse.systems.acoustic.frames import HEARING_THRESHOLD, Frames, frequencies

THIRD_OCTAVES = 1000 * 10 ** (np.arange(-16, 12) / 10)  # 25 Hz to 12.5 kHz

# The standard's tables.
# fmt: off
# Weights in dB for the eleven lowest third octaves, in a row for each range of level.
LEVEL_RANGES = np.array([45, 55, 65, 71, 80, 90, 100, 120.0])
LOW_WEIGHTS = np.array([
    [-32, -24, -16, -10, -5, 0, -7, -3, 0, -2, 0], [-29, -22, -15, -10, -4, 0, -7, -2, 0, -2, 0],
    [-27, -19, -14, -9, -4, 0, -6, -2, 0, -2, 0], [-25, -17, -12, -9, -3, 0, -5, -2, 0, -2, 0],
    [-23, -16, -11, -7, -3, 0, -4, -1, 0, -1, 0], [-20, -14, -10, -6, -3, 0, -4, -1, 0, -1, 0],
    [-18, -12, -9, -6, -2, 0, -3, -1, 0, -1, 0], [-15, -10, -8, -4, -2, 0, -3, -1, 0, -1, 0.0],
])
# For each critical band, in dB: the threshold in quiet, the ear's loss, the excess of a third octave.
QUIET = np.array([30, 18, 12, 8, 7, 6, 5, 4, *[3.0] * 12])
EAR_LOSS = np.array([*[0] * 10, -0.5, -1.6, -3.2, -5.4, -5.6, -4, -1.5, 2, 5, 12])
WIDTH_EXCESS = np.array([
    -0.25, -0.6, -0.8, -0.8, -0.5, 0, 0.5, 1.1, 1.5, 1.7, 1.8, 1.8, 1.7, 1.6, 1.4, 1.2, 0.8, 0.5, 0, -0.5,
])
BARK_EDGES = np.array([
    0, 0.9, 1.8, 2.8, 3.5, 4.4, 5.4, 6.6, 7.9, 9.2, 10.6, 12.3, 13.8, 15.2, 16.7, 18.1, 19.3, 20.6, 21.8,
    22.7, 23.6, 24,
])
# A masking slope falls at SLOPES[row, band] sone/Bark per Bark until it reaches SLOPE_FLOORS[row].
SLOPE_FLOORS = np.array([
    21.5, 18, 15.1, 11.5, 9, 6.1, 4.4, 3.1, 2.13, 1.36, 0.82, 0.42, 0.3, 0.22, 0.15, 0.1, 0.035, 0,
])
SLOPES = np.array([
    [13, 8.2, 6.3, 5.5, 5.5, 5.5, 5.5, 5.5], [9, 7.5, 6, 5.1, 4.5, 4.5, 4.5, 4.5],
    [7.8, 6.7, 5.6, 4.9, 4.4, 3.9, 3.9, 3.9], [6.2, 5.4, 4.6, 4, 3.5, 3.2, 3.2, 3.2],
    [4.5, 3.8, 3.6, 3.2, 2.9, 2.7, 2.7, 2.7], [3.7, 3, 2.8, 2.35, 2.2, 2.2, 2.2, 2.2],
    [2.9, 2.3, 2.1, 1.9, 1.8, 1.7, 1.7, 1.7], [2.4, 1.7, 1.5, 1.35, 1.3, 1.3, 1.3, 1.3],
    [1.95, 1.45, 1.3, 1.15, 1.1, 1.1, 1.1, 1.1], [1.5, 1.2, 0.94, 0.86, 0.82, 0.82, 0.82, 0.82],
    [0.72, 0.67, 0.64, 0.63, 0.62, 0.62, 0.62, 0.62], [0.59, 0.53, 0.51, 0.5, 0.42, 0.42, 0.42, 0.42],
    [0.4, 0.33, 0.26, 0.24, 0.24, 0.22, 0.22, 0.22], [0.27, 0.21, 0.2, 0.18, 0.17, 0.17, 0.17, 0.17],
    [0.16, 0.15, 0.14, 0.12, 0.11, 0.11, 0.11, 0.11], [0.12, 0.11, 0.1, 0.08, 0.08, 0.08, 0.08, 0.08],
    [0.09, 0.08, 0.07, 0.06, 0.06, 0.06, 0.06, 0.05], [0.06, 0.05, 0.03, 0.02, 0.02, 0.02, 0.02, 0.02],
])
# fmt: on

# The same tables as ratios of power, which spares each frame its logarithms.
LOW_GAINS = 10 ** (LOW_WEIGHTS / 10)
LOW_LIMITS = 10 ** (LEVEL_RANGES[:, None] / 10) / LOW_GAINS
AUDIBLE_ABOVE = 10 ** ((QUIET + EAR_LOSS) / 10)
EXCITATION_GAINS = 10 ** (-(QUIET + EAR_LOSS + WIDTH_EXCESS) / 10)
LOUDNESS_SCALES = 0.0635 * 10 ** (0.025 * QUIET)


def loudness(frames: Frames) -> np.ndarray:
    return _total_loudness(frames.power.T @ _third_octave_filters(frames.rate))


@cache
def _third_octave_filters(rate: int) -> np.ndarray:
    """Third-order Butterworth bands. The standard's 1 sone counts on their skirts."""
    ratio = np.maximum(frequencies(rate), 1)[:, None] / THIRD_OCTAVES
    # A band of this width passes as much white noise as an ideal third octave.
    width = (10**0.05 - 10**-0.05) * 3 / np.pi
    return (1 / (1 + ((ratio - 1 / ratio) / width) ** 6) / HEARING_THRESHOLD).astype(np.float32)


@compiled
def _total_loudness(third_octaves: np.ndarray) -> np.ndarray:
    sones = np.empty(len(third_octaves))
    core = np.zeros(len(BARK_EDGES) - 1)
    for frame in range(len(third_octaves)):
        _core_loudness(third_octaves[frame], core)
        sones[frame] = _area_with_masking(core)
    return sones


@compiled
def _core_loudness(power: np.ndarray, core: np.ndarray) -> None:
    """Fill `core` with the specific loudness of each critical band."""
    core[:3] = 0.0
    for third in range(LOW_GAINS.shape[1]):
        row = 0
        while row < len(LOW_LIMITS) - 1 and power[third] > LOW_LIMITS[row, third]:
            row += 1
        core[0 if third < 6 else 1 if third < 9 else 2] += power[third] * LOW_GAINS[row, third]
    for band in range(len(QUIET)):
        band_power = core[band] if band < 3 else power[band + 8]
        compressed = np.sqrt(np.sqrt(0.75 + 0.25 * band_power * EXCITATION_GAINS[band])) - 1
        core[band] = LOUDNESS_SCALES[band] * max(compressed, 0.0) if band_power > AUDIBLE_ABOVE[band] else 0.0
    core[0] *= min(0.4 + 0.32 * core[0] ** 0.2, 1.0)


@compiled
def _area_with_masking(core: np.ndarray) -> float:
    """Integrate over Bark a curve that jumps up to each band's loudness but falls only along a slope."""
    area = height = 0.0
    for band in range(len(core)):
        left = BARK_EDGES[band + 1] - BARK_EDGES[band]
        row = 0
        while height > core[band] and left > 0:
            while SLOPE_FLOORS[row] >= height:
                row += 1
            slope = SLOPES[row, min(band - 1, SLOPES.shape[1] - 1)]
            target = max(SLOPE_FLOORS[row], core[band])
            step = min((height - target) / slope, left)
            lower = target if step < left else max(height - step * slope, target)
            area += step * (height + lower) / 2
            height, left = lower, left - step
        height = max(height, core[band])
        area += left * height
    return area
