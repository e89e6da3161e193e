"""One signal on one 10 ms grid, with the one STFT that every spectral contour uses."""

import math
from dataclasses import dataclass
from functools import cache

import librosa
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from emofuse.audio.band import TELEPHONE_RATE

FRAMES_PER_SECOND = 100
WINDOW_FRAMES = 3
# Both stop short of the recording's Nyquist frequency, where anti-aliasing filters differ.
ANALYSIS_RATES = {"wide": 14_400, "telephone": TELEPHONE_RATE}
# As in Praat, samples are pascals, and 0 dB is the threshold of hearing.
HEARING_THRESHOLD = 2e-5**2
DIGITAL_SILENCE = HEARING_THRESHOLD / 100


@dataclass(frozen=True)
class Frames:
    """Frame i is centred on (i + 0.5) * 10 ms."""

    samples: np.ndarray
    rate: int
    power: np.ndarray  # frequency by frame, scaled so that a column sums to the frame's mean square
    energy: np.ndarray

    @property
    def hop(self) -> int:
        return self.rate // FRAMES_PER_SECOND

    @property
    def count(self) -> int:
        return len(self.energy)


def analyse(samples: np.ndarray, rate: int) -> Frames:
    """Frame a signal that is already at an analysis rate and lasts a frame or more."""
    hop = rate // FRAMES_PER_SECOND
    samples = samples[: len(samples) // hop * hop]
    padded = np.pad(samples, hop * (WINDOW_FRAMES - 1) // 2, mode="reflect")
    window = _window(rate)
    spectra = fft.rfft(sliding_window_view(padded, len(window))[::hop] * window)
    power = (spectra.real**2 + spectra.imag**2).T
    return Frames(samples, rate, power, power.sum(axis=0))


def frequencies(rate: int) -> np.ndarray:
    return librosa.fft_frequencies(sr=rate, n_fft=len(_window(rate)))


def decibels(power: np.ndarray) -> np.ndarray:
    """Level over the threshold of hearing, which it approaches smoothly as the power fades."""
    return 10 * np.log10(1 + power / HEARING_THRESHOLD)


def resample(samples: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    """Resample through the FFT, as Praat does: a filter's roll-off would take poles from the LPC."""
    if rate == new_rate:
        return samples
    blocks_per_second = math.gcd(rate, new_rate)
    block, new_block = rate // blocks_per_second, new_rate // blocks_per_second
    # A tenth of a second of zeros keeps the end from ringing into the start.
    blocks = fft.next_fast_len(math.ceil((len(samples) + rate / 10) / block), real=True)
    spectrum = fft.rfft(samples, blocks * block, norm="forward")
    return fft.irfft(spectrum, blocks * new_block, norm="forward")[: len(samples) * new_rate // rate]


@cache
def _window(rate: int) -> np.ndarray:
    window = np.hanning(WINDOW_FRAMES * rate // FRAMES_PER_SECOND + 1)[:-1]
    return (window * np.sqrt(2 / (len(window) * np.sum(window**2)))).astype(np.float32)
