"""Giving a synthesised line its speaker's voice, its arousal and a little noise."""

import numpy as np
import parselmouth
import soxr
from parselmouth import praat
from scipy.signal import lfilter

from emofuse.demo.cast import Line, Speaker, random_for

RATE = 16_000
PITCH_RANGE = (70, 500)
# What one unit of arousal does.
SEMITONES, RANGE_FACTOR, DURATION_FACTOR, DECIBELS, EMPHASIS = 1.2, 1.12, 0.97, 2.0, 0.12
SPEECH_LEVEL, NOISE_LEVEL = -30, -50  # dB under full scale
PAUSE_SECONDS = (0.1, 0.3)


def deliver(samples: np.ndarray, rate: int, speaker: Speaker, line: Line) -> np.ndarray:
    random = random_for(line.id, "delivery")
    praat.run(f"random_initializeWithSeedUnsafelyButPredictably({random.integers(2**31)})")
    sound = parselmouth.Sound(soxr.resample(samples, rate, RATE), RATE)
    median = praat.call(sound.to_pitch(None, *PITCH_RANGE), "Get quantile", 0, 0, 0.5, "Hertz")
    pitch = median * 2 ** ((speaker.pitch_shift + SEMITONES * line.arousal) / 12)
    prosody = (pitch, RANGE_FACTOR**line.arousal, DURATION_FACTOR**line.arousal)
    spoken = praat.call(sound, "Change gender", *PITCH_RANGE, speaker.formant_ratio, *prosody).values[0]
    spoken = _at_level(
        lfilter([1, -EMPHASIS * line.arousal], 1, spoken), SPEECH_LEVEL + speaker.level + DECIBELS * line.arousal
    )
    spoken = np.pad(spoken, (random.uniform(*PAUSE_SECONDS, size=2) * RATE).astype(int))
    return np.clip(spoken + _at_level(lfilter([1], [1, -0.8], random.normal(size=len(spoken))), NOISE_LEVEL), -1, 1)


def _at_level(samples: np.ndarray, decibels: float) -> np.ndarray:
    return samples * 10 ** (decibels / 20) / samples.std()
