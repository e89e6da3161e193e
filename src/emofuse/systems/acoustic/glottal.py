"""The glottal source, by inverse filtering of one pitch period (Metze et al. 2009, section 4.2)."""

import numpy as np
from scipy import fft
from scipy.linalg import solve_toeplitz

from emofuse.systems.acoustic.catalogue import HARMONICS, SINGLES
from emofuse.systems.acoustic.frames import Frames, decibels

LEAST_STRENGTH = 0.45
EMPHASIS = 15 / 16
POLES_PER_HERTZ = 17 / 16_000
PERIOD_TOLERANCE = 0.05


def glottal_features(frames: Frames, hertz: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Levels of the source's harmonics 0 to 15, those from 2 up over the first, and dB per octave."""
    period = _strongest_period(frames, hertz, strength)
    if period is None:
        return np.full(len(SINGLES["glottal"]), np.nan)
    harmonics = decibels(2 * source_magnitudes(period, round(POLES_PER_HERTZ * frames.rate))[:HARMONICS] ** 2)
    octaves = np.log2(np.arange(1, len(harmonics)))
    octaves -= octaves.mean()
    slope = octaves @ harmonics[1:] / (octaves @ octaves)
    levels = np.full(HARMONICS, np.nan)  # a high voice has fewer harmonics in the band
    levels[: len(harmonics)] = harmonics
    return np.concatenate([levels, levels[2:] - levels[1], [slope]])


def source_magnitudes(period: np.ndarray, poles: int) -> np.ndarray:
    """The DFT magnitudes of one period after inverse filtering.

    The period stands for an endless signal, so every step is circular and can be done on its DFT.
    The paper's last step, normalising the phase, would leave the magnitudes as they are.
    """
    length = len(period)
    spectrum = fft.rfft(period.astype(np.float64), norm="forward")
    emphasised = spectrum * fft.rfft([1, -EMPHASIS], length)
    correlation = fft.irfft(np.abs(emphasised) ** 2, length)[: min(poles, length // 2) + 1]
    correlation[0] *= 1 + 1e-9  # a pure tone would make the equations singular
    predictor = solve_toeplitz(correlation[:-1], correlation[1:], check_finite=False)
    return np.abs(spectrum * fft.rfft(np.concatenate([[1], -predictor]), length))


def _strongest_period(frames: Frames, hertz: np.ndarray, strength: np.ndarray) -> np.ndarray | None:
    """One period from the highest sample of the clearly voiced frame that has the most energy."""
    lengths = frames.rate / hertz
    firsts = np.arange(frames.count) * frames.hop
    fits = (firsts >= lengths / 2) & (firsts + frames.hop + 2 * lengths < len(frames.samples))
    candidates = np.flatnonzero((strength > LEAST_STRENGTH) & fits)
    if not len(candidates):
        return None
    frame = candidates[np.argmax(frames.energy[candidates])]
    samples, length = frames.samples, lengths[frame]
    start = firsts[frame] + np.argmax(samples[firsts[frame] : firsts[frame] + frames.hop])
    around = start + np.arange(-int(length / 2), int(length / 2))
    lags = np.arange(round(length * (1 - PERIOD_TOLERANCE)), round(length * (1 + PERIOD_TOLERANCE)) + 1)
    later = samples[around + lags[:, None]]
    likeness = later @ samples[around] / np.linalg.norm(later, axis=1)
    period = samples[start : start + lags[np.argmax(likeness)]]
    return period if len(period) >= 4 and period.any() else None
