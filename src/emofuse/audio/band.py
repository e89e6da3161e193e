"""Telling telephone speech by its content, since it is often stored at a higher rate, and making all speech like it."""

from dataclasses import dataclass
from functools import cache

import numpy as np

WIDEBAND_RATE = 16_000
TELEPHONE_RATE = 6_800  # holds the telephone band, up to 3,400 Hz
SKIRT_HZ = 100
FRAME_SECONDS, MOST_FRAMES = 0.032, 32
SURE_SECONDS = 2  # a shorter recording may lack high frequencies only because it is one vowel

# Wideband speech is at most about 25 dB weaker in the upper band than in the lower.
LOWER_BAND, UPPER_BAND, TELEPHONE_DROP_DB = (2000, 3400), (4500, 7000), 35
# Crude upsampling from 8 kHz fills the upper band with a mirror image. In real speech the two hardly correlate.
MIRROR_HZ, MIRRORED_CORRELATION = 8000, 0.5
# A high voice has no harmonic under 300 Hz, but its breath and its room reach down there in some frames.
RUMBLE_BAND, MIDDLE_BAND, HIGH_PASS_DROP_DB = (30, 95), (300, 600), 18
ABOVE_ROUNDING = 300 * 2.0**-30 / 12  # 25 dB over the noise of 16-bit samples


@dataclass(frozen=True)
class Passband:
    """The frequencies that are kept, in Hz. None leaves that edge as it was recorded."""

    low: float | None = None
    high: float | None = None

    def filtered(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """Nothing is left outside the band."""
        if self == FULL_BAND or not len(samples):
            return samples
        # The zeros keep the end from ringing into the start.
        length = ((len(samples) + rate // 10) // 4096 + 1) * 4096
        hertz = np.fft.rfftfreq(length, 1 / rate)
        inside = np.minimum(hertz - (self.low or -np.inf), (self.high or np.inf) - hertz)
        gains = np.sin(np.pi / 2 * np.clip(inside / SKIRT_HZ, 0, 1)) ** 2
        spectrum = np.fft.rfft(samples.astype(np.float32, copy=False), length, norm="ortho") * gains.astype(np.float32)
        return np.fft.irfft(spectrum, length, norm="ortho")[: len(samples)]


FULL_BAND, TELEPHONE_BAND = Passband(), Passband(300, 3400)


@dataclass(frozen=True)
class Edges:
    """How one clip looks. Only a recording's or a speaker's clips together can be trusted."""

    lacks_highs: bool
    lacks_lows: bool


def edges_of(samples: np.ndarray, rate: int) -> Edges:
    window, bins = _analysis(rate)
    count = len(samples) // len(window)
    if not count:
        return Edges(rate < WIDEBAND_RATE, False)
    chosen = np.arange(min(count, MOST_FRAMES)) * count // min(count, MOST_FRAMES)
    frames = samples[: count * len(window)].reshape(count, -1)[chosen]
    offsets = frames @ window / window.sum()  # one that is left would pass for low frequencies
    spectra = np.fft.rfft((frames - offsets[:, None]) * window, norm="ortho")[:, : bins[UPPER_BAND].stop]
    power = spectra.real**2 + spectra.imag**2 + np.float32(1e-18)
    return Edges(rate < WIDEBAND_RATE or _lacks_highs(power, bins), _lacks_lows(power, bins))


Bins = dict[tuple[int, int], slice]


@cache
def _analysis(rate: int) -> tuple[np.ndarray, Bins]:
    window = np.blackman(round(FRAME_SECONDS * rate))
    bins = {
        band: slice(int(np.ceil(band[0] * FRAME_SECONDS)), int(band[1] * FRAME_SECONDS) + 1)
        for band in (LOWER_BAND, UPPER_BAND, RUMBLE_BAND, MIDDLE_BAND)
    }
    return (window / np.sqrt(np.mean(window**2))).astype(np.float32), bins


def _lacks_highs(power: np.ndarray, bins: Bins) -> bool:
    lower = power[:, bins[LOWER_BAND]]
    if power[:, bins[UPPER_BAND]].mean() < lower.mean() * 10 ** (-TELEPHONE_DROP_DB / 10):
        return True
    images = round(MIRROR_HZ * FRAME_SECONDS) - np.arange(bins[LOWER_BAND].start, bins[LOWER_BAND].stop)
    # The steps from bin to bin are the spectrum's fine structure, whatever its level and tilt.
    own, mirrored = (np.diff(np.log(part)).ravel() for part in (lower, power[:, images]))
    return bool(own @ mirrored > MIRRORED_CORRELATION * np.sqrt((own @ own) * (mirrored @ mirrored)))


def _lacks_lows(power: np.ndarray, bins: Bins) -> bool:
    rumble, middle = (power[:, bins[band]].mean(axis=1) for band in (RUMBLE_BAND, MIDDLE_BAND))
    ratios = np.sort((rumble / middle)[middle > ABOVE_ROUNDING])
    return len(ratios) >= 4 and bool(ratios[round(0.9 * (len(ratios) - 1))] < 10 ** (-HIGH_PASS_DROP_DB / 10))
