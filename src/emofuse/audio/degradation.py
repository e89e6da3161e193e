"""Degraded copies to train on, each drawn at random, and the fixed conditions under which robustness is measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import soxr

from emofuse.audio import effects
from emofuse.audio.band import FULL_BAND, Passband
from emofuse.audio.channels import mix_down
from emofuse.audio.files import open_audio
from emofuse.audio.levels import active_level
from emofuse.audio.samples import at_full_scale
from emofuse.audio.voice_activity import RATE

COPY = "copy"
CODECS = (("libopus", 12_000), ("libopus", 24_000), ("libmp3lame", 24_000), ("g722", 64_000))
LINE_CODECS = (("pcm_mulaw", 64_000), ("libopus", 8_000))
PINK_DB = -3.0 * np.arange(len(effects.OCTAVES))
Effect = Callable[[np.ndarray, np.random.Generator, Passband], np.ndarray]


def _noisy(snr_db: float) -> Effect:
    return lambda samples, random, band: effects.with_noise(
        samples, effects.shaped_noise(len(samples), PINK_DB, 3, random), snr_db, band
    )


def _loosely_cut(samples: np.ndarray, random: np.random.Generator, band: Passband) -> np.ndarray:
    """The margins have a quiet room's noise."""
    longer = np.pad(samples, RATE // 2)
    loose = _noisy(40)(longer, random, band)
    loose[RATE // 2 : -RATE // 2] = samples
    return loose


CONDITIONS: dict[str, Effect] = {
    "clean": lambda samples, *_: samples,
    **{f"noise at {snr_db} dB": _noisy(snr_db) for snr_db in (20, 10, 5)},
    "room": lambda samples, random, _: effects.in_room(np.pad(samples, (0, RATE // 4)), 0.5, 0, random),
    "telephone": lambda samples, *_: effects.over_telephone(samples),
    "26 dB quieter": lambda samples, *_: np.round(samples * np.float32(2**15 / 20)) / np.float32(2**15),
    "loose cuts": _loosely_cut,
}


@dataclass(frozen=True)
class NoiseRecording:
    path: str
    seconds: float


@dataclass(frozen=True)
class Degradation:
    condition: str  # COPY, or one of CONDITIONS
    seed: int
    noise: NoiseRecording | None = None  # the user's own, in place of synthetic noise

    def applied(self, samples: np.ndarray, rate: int, band: Passband = FULL_BAND) -> tuple[np.ndarray, int]:
        if self.condition == "clean":
            return samples, rate
        samples, random = soxr.resample(at_full_scale(samples), rate, RATE), np.random.default_rng(self.seed)
        effect = self._copy if self.condition == COPY else CONDITIONS[self.condition]
        return effect(samples, random, band).astype(np.float32, copy=False), RATE

    def _copy(self, samples: np.ndarray, random: np.random.Generator, band: Passband) -> np.ndarray:
        """In the order of the way from a mouth to a file. The speech keeps its level."""
        level = active_level(samples, RATE)
        samples = np.pad(samples, random.integers(RATE // 10, 3 * RATE // 10, 2))
        if random.random() < 0.4:
            samples = effects.in_room(samples, random.uniform(0.15, 0.8), random.uniform(-3, 12), random)
        if random.random() < 0.85:
            samples = effects.with_noise(samples, self._noise(len(samples), random), random.uniform(5, 35), band)
        microphone = random.normal(0, 4, len(effects.OCTAVES))
        microphone[:2] -= random.choice([0, 0, 6, 12]) * np.array([2, 1])  # many have a low cut
        samples = effects.equalised(samples, microphone)
        if random.random() < 0.1:
            samples = effects.clipped(samples, random.uniform(0.001, 0.05))
        if (line := random.random()) < 0.15:
            samples = effects.over_telephone(samples, *LINE_CODECS[random.integers(len(LINE_CODECS))])
        elif line < 0.35:
            samples = effects.through_codec(samples, *CODECS[random.integers(len(CODECS))])
        return samples * np.float32(10 ** ((level - active_level(samples, RATE)) / 20))

    def _noise(self, length: int, random: np.random.Generator) -> np.ndarray:
        if self.noise:
            with open_audio(self.noise.path) as file:
                wanted = length * file.rate // RATE + 1
                first = int(random.integers(max(int(self.noise.seconds * file.rate) - wanted, 0) + 1))
                (channels,) = file.stretches([(first, first + wanted)])
            if channels.any():  # a stretch of digital silence would leave the copy clean
                return np.resize(soxr.resample(mix_down(channels), file.rate, RATE), length)
        tilt = effects.SPEECH_SPECTRUM_DB if random.random() < 0.3 else PINK_DB * random.uniform(-0.5, 2.5)
        return effects.shaped_noise(length, tilt + random.normal(0, 5, len(tilt)), random.uniform(0, 5), random)
