"""The one way from a clip's samples to what is heard of it, in training, in scoring and by a saved model."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import soxr

from emofuse.audio.band import FULL_BAND, Passband
from emofuse.audio.levels import SILENT_DB, active_level, envelope, level_of
from emofuse.audio.samples import at_full_scale
from emofuse.audio.voice_activity import RATE, first_and_last_speech

SPEECH_DB = -26  # under full scale, as in ITU-T P.56's test material
FLOOR_DB = 50  # under the speech
AUDIBLE_DB, EDGE_DB, NOISY_EDGE_DB = 35, 30, 15  # under the loudest moment
OVER_NOISE_DB = 10
STEP = 32  # samples between those of the envelope that are measured
EARLY_SECONDS, LATE_SECONDS = 0.15, 0.05  # how far outside the detector's speech an edge is looked for


class Quality(NamedTuple):
    """What a clip's speech was like as it was recorded."""

    found: bool
    seconds: float
    level_db: float
    snr_db: float


@dataclass(frozen=True)
class FrontEnd:
    passband: Passband = FULL_BAND
    trims: bool = True
    normalises: bool = True

    def whole(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """For a recogniser, which tells words from pauses itself and must not lose a faint one."""
        samples = self.passband.filtered(at_full_scale(samples), rate)
        return samples * _gain(active_level(samples, rate)) if self.normalises else samples

    def speech(self, samples: np.ndarray, rate: int) -> tuple[np.ndarray, int, Quality]:
        """For the voice systems: the samples, and their rate. Where no speech is found, they get all of the clip."""
        recorded = at_full_scale(_without_padding(samples) if self.trims else samples)
        samples = self.passband.filtered(recorded, rate)
        usual = samples if rate == RATE else soxr.resample(samples, rate, RATE)
        power = envelope(usual, RATE)
        span = _speech_span(power, usual)
        if not span and self.passband != FULL_BAND:  # the detector misses some speech that has lost its lows
            span = _speech_span(power, soxr.resample(recorded, rate, RATE))
        first, stop = span or (0, len(usual))
        level = level_of(power[first:stop:STEP])
        snr = _snr(power[max(first - RATE // 4, 0) : stop + RATE // 4 : STEP], level)
        if self.normalises:
            samples, rate = usual * _gain(level), RATE
        if self.trims and span:
            samples = samples[first * rate // RATE : stop * rate // RATE]
        if self.normalises:
            samples = samples + np.resize(_floor(self.passband), len(samples))
        return samples, rate, Quality(bool(span), (stop - first) / RATE, level, snr)


def _without_padding(samples: np.ndarray) -> np.ndarray:
    sounding = samples != 0
    return samples[sounding.argmax() : len(samples) - sounding[::-1].argmax()] if len(samples) else samples


def _gain(level_db: float) -> np.float32:
    return np.float32(10 ** ((SPEECH_DB - level_db) / 20) if level_db > SILENT_DB else 1)


def _speech_span(power: np.ndarray, samples: np.ndarray) -> tuple[int, int] | None:
    """The detector starts at the first audible sample, wherever the cut was. Each edge is then placed by the level."""
    if not power.any():
        return None
    first, stop = _within(power, AUDIBLE_DB)
    levelled = samples[first:stop] * _gain(level_of(power[first:stop:STEP]))
    if not (found := first_and_last_speech(levelled)):
        return None
    start = max(first + found[0] - round(EARLY_SECONDS * RATE), 0)
    near = power[start : first + found[1] + round(LATE_SECONDS * RATE)]
    over_noise = 10 * np.log10(near.max() / _noise(near[::STEP])) - OVER_NOISE_DB
    first, stop = _within(near, np.clip(over_noise, NOISY_EDGE_DB, EDGE_DB))
    return start + first, start + stop


def _within(power: np.ndarray, range_db: float) -> tuple[int, int]:
    loud = power >= power.max() * 10 ** (-range_db / 10)
    return int(loud.argmax()), len(loud) - int(loud[::-1].argmax())


def _noise(power: np.ndarray) -> float:
    """The power of the quietest moments. Where speech has no pause, that is more than the noise has."""
    return max(np.sort(power)[len(power) // 50] if len(power) else 0, 1e-30)


def _snr(power: np.ndarray, level_db: float) -> float:
    return float(10 * np.log10(np.clip(10 ** (level_db / 10) / _noise(power) - 1, 0.01, 10 ** (FLOOR_DB / 10))))


@cache
def _floor(passband: Passband) -> np.ndarray:
    """The same faint noise under every clip hides how silent its pauses were, and how many bits it had."""
    noise = np.random.RandomState(0).standard_normal(4 * RATE).astype(np.float32)  # whose numbers never change
    return passband.filtered(noise * np.float32(10 ** ((SPEECH_DB - FLOOR_DB) / 20)), RATE)
