"""Praat's pitch track on the frame grid, corrected for octave errors, smoothed and interpolated."""

import numpy as np
import parselmouth
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import maximum_filter1d

from emofuse.runtime.compiled import compiled
from emofuse.systems.acoustic.frames import FRAMES_PER_SECOND, Frames

VOICING_THRESHOLD = 0.35  # Praat's own is 0.45
OCTAVE_JUMP_COST = 0.6  # Praat's own is 0.35
CANDIDATES = 6
PERIODS_PER_WINDOW = 3
# Praat's silence threshold is 0.03 of the peak. At a third of that, no candidate can outweigh it.
SURELY_SILENT = 0.01

SEGMENT_BREAK = 9.0  # semitones between two frames
LINKED_WITHIN = 30  # frames between two segments
SHIFT_COST, SHIFT_COST_PER_FRAME = 4.0, 0.5  # in semitones of jump avoided
SMOOTHING_REACH = 2


def track_pitch(frames: Frames, floor: float, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    """Pitch in Hz and its autocorrelation strength in each frame, both NaN where it is unvoiced."""
    window = PERIODS_PER_WINDOW / floor * frames.rate
    blocks = frames.samples.reshape(frames.count, frames.hop)
    # Praat spends most of its time refining candidates, and skips that where the signal is zero.
    peaks = maximum_filter1d(np.abs(blocks).max(axis=1), 2 * int(window / frames.hop) + 3)
    gated = (blocks * (peaks >= SURELY_SILENT * peaks.max())[:, None]).ravel()
    # With this much padding, Praat's centred frames are exactly those of the grid.
    sound = parselmouth.Sound(np.pad(gated, round((window - frames.hop / 2) / 2)), frames.rate)
    track = sound.to_pitch_ac(
        time_step=1 / FRAMES_PER_SECOND,
        pitch_floor=floor,
        pitch_ceiling=ceiling,
        max_number_of_candidates=CANDIDATES,
        voicing_threshold=VOICING_THRESHOLD,
        octave_jump_cost=OCTAVE_JUMP_COST,
    ).selected_array
    voiced = track["frequency"] > 0
    return np.where(voiced, track["frequency"], np.nan), np.where(voiced, track["strength"], np.nan)


def clean_pitch(hertz: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The track without octave errors between its segments, and smoothed within them."""
    tones = 12 * np.log2(hertz)
    segments = _segments(tones)
    return 2 ** (_smoothed(_octaves_corrected(tones, segments), strength, segments) / 12)


def semitone_contour(hertz: np.ndarray) -> np.ndarray:
    """Semitones about the mean pitch, with gaps bridged by piecewise cubics and the ends held."""
    voiced = np.flatnonzero(np.isfinite(hertz))
    if len(voiced) < 2:
        return np.full(len(hertz), 0.0 if len(voiced) else np.nan)
    tones = 12 * np.log2(hertz[voiced] / hertz[voiced].mean())
    return PchipInterpolator(voiced, tones)(np.clip(np.arange(len(hertz)), voiced[0], voiced[-1]))


def harmonicity(strength: np.ndarray) -> np.ndarray:
    """Harmonics-to-noise ratio in dB (Boersma 1993), capped at 60."""
    periodic = np.minimum(strength, 1 - 1e-6)
    return 10 * np.log10(periodic / (1 - periodic))


def _segments(tones: np.ndarray) -> np.ndarray:
    """The first frame, and one past the last, of each unbroken stretch of pitch."""
    joined = np.abs(np.diff(tones, prepend=np.nan, append=np.nan)) < SEGMENT_BREAK
    voiced = np.isfinite(tones)
    return np.stack([np.flatnonzero(voiced & ~joined[:-1]), np.flatnonzero(voiced & ~joined[1:]) + 1], axis=1)


@compiled
def _octaves_corrected(tones: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """Find the cheapest path that leaves each segment or moves it an octave; long ones cost more to move."""
    shifts = np.array([0.0, -12.0, 12.0])
    costs = np.zeros((len(segments) + 1, 3))
    came_from = np.zeros((len(segments), 3), np.int64)
    for index in range(len(segments)):
        start, end = segments[index]
        last = segments[index - 1, 1] - 1
        linked = index > 0 and start - last <= LINKED_WITHIN
        for now in range(3):
            cheapest = np.inf
            for before in range(3):
                jump = abs(tones[start] + shifts[now] - tones[last] - shifts[before]) if linked else 0.0
                if costs[index, before] + jump < cheapest:
                    cheapest, came_from[index, now] = costs[index, before] + jump, before
            costs[index + 1, now] = cheapest + (now > 0) * (SHIFT_COST + SHIFT_COST_PER_FRAME * (end - start))
    corrected = tones.copy()
    choice = np.argmin(costs[-1])
    for index in range(len(segments) - 1, -1, -1):
        for frame in range(segments[index, 0], segments[index, 1]):
            corrected[frame] += shifts[choice]
        choice = came_from[index, choice]
    return corrected


@compiled
def _smoothed(tones: np.ndarray, strength: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """The value at each frame of a line fitted to its neighbours, weighted by strength and nearness."""
    smooth = tones.copy()
    for index in range(len(segments)):
        start, end = segments[index]
        for frame in range(start, end if end - start > 2 else start):
            total = at = at_squared = value = value_at = 0.0
            for near in range(max(start, frame - SMOOTHING_REACH), min(end, frame + SMOOTHING_REACH + 1)):
                offset = near - frame
                weight = strength[near] * (SMOOTHING_REACH + 1 - abs(offset))
                total += weight
                at += weight * offset
                at_squared += weight * offset**2
                value += weight * tones[near]
                value_at += weight * offset * tones[near]
            smooth[frame] = (value * at_squared - value_at * at) / (total * at_squared - at**2)
    return smooth
