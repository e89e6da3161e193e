"""Telling telephone speech by its content, since it is often stored at a higher rate."""

import numpy as np

from emofuse.audio import WIDEBAND_RATE

SPECTRUM_FRAMES = 512
# Wideband speech is at most about 25 dB weaker in the upper band than in the lower.
LOWER_BAND, UPPER_BAND, TELEPHONE_DROP_DB = (2000, 3400), (4500, 7000), 35
WINDOW = np.hanning(SPECTRUM_FRAMES).astype(np.float32)


def long_term_spectrum(samples: np.ndarray) -> np.ndarray:
    """The power at each frequency, summed over time and over any channels."""
    pieces = samples[: len(samples) // SPECTRUM_FRAMES * SPECTRUM_FRAMES].T.reshape(-1, SPECTRUM_FRAMES)
    return np.square(np.abs(np.fft.rfft(pieces * WINDOW))).sum(axis=0, dtype=np.float64)


def is_wideband(power: np.ndarray, rate: int) -> bool:
    if rate < WIDEBAND_RATE:
        return False
    hertz = np.fft.rfftfreq(SPECTRUM_FRAMES, 1 / rate)
    lower, upper = (power[(low <= hertz) & (hertz <= high)].mean() for low, high in (LOWER_BAND, UPPER_BAND))
    return bool(upper >= lower * 10 ** (-TELEPHONE_DROP_DB / 10))
