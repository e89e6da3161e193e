"""A formant synthesiser: crude, but thousands of times as fast as real time, and every letter has one sound."""

from dataclasses import dataclass

import numba
import numpy as np

RATE, STEP = 16_000, 80  # the controls change every STEP samples
# Three formants, voicing, hiss, the hiss's centre, and seconds.
SOUNDS = {
    "a": (800, 1300, 2600, 1, 0, 3000, 0.11),
    "e": (480, 2000, 2700, 1, 0, 3000, 0.10),
    "i": (300, 2350, 3100, 0.9, 0, 3000, 0.09),
    "o": (480, 900, 2500, 1, 0, 3000, 0.10),
    "u": (320, 780, 2300, 0.9, 0, 3000, 0.09),
    "l": (380, 1250, 2900, 0.5, 0, 3000, 0.06),
    "r": (450, 1200, 1700, 0.5, 0.02, 1500, 0.06),
    "m": (260, 950, 2200, 0.3, 0, 3000, 0.07),
    "n": (260, 1600, 2600, 0.3, 0, 3000, 0.07),
    "v": (280, 1100, 2300, 0.2, 0.05, 5000, 0.06),
    "z": (280, 1600, 2600, 0.2, 0.15, 5600, 0.07),
    "s": (350, 1600, 2600, 0, 0.3, 5600, 0.09),
    "f": (350, 1100, 2300, 0, 0.08, 4200, 0.08),
    "h": (600, 1500, 2500, 0, 0.1, 1400, 0.06),
    "b": (220, 850, 2200, 0.12, 0.02, 900, 0.06),
    "d": (220, 1750, 2700, 0.12, 0.04, 3800, 0.06),
    "k": (300, 2000, 2400, 0, 0.15, 2200, 0.07),
    "t": (300, 1750, 2700, 0, 0.15, 3800, 0.06),
}
VOWELS, CONSONANTS = list(SOUNDS)[:5], list(SOUNDS)[5:]
PAUSE = (500, 1500, 2500, 0, 0, 3000, 0.22)


@dataclass(frozen=True)
class Voice:
    pitch: float  # Hz
    tract: float  # a factor on every resonance
    pace: float  # a factor on every duration
    level: float  # dB under full scale
    noise: float

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Voice":
        """A child, in a room of their own."""
        return cls(*random.uniform((210, 1.0, 0.85, -30, -58), (300, 1.25, 1.15, -22, -46)))


def speak(words: list[str], voice: Voice, arousal: float, random: np.random.Generator) -> np.ndarray:
    """Arousal raises the pitch and its range, the level and the upper harmonics, and lengthens the sounds."""
    targets = np.array([PAUSE, *(SOUNDS[letter] for letter in "".join(words)), PAUSE], float)
    targets[:, :3] *= random.lognormal(0, 0.06, (len(targets), 3))
    targets[:, [0, 1, 2, 5]] *= voice.tract
    seconds = targets[:, 6] * voice.pace * 1.04**arousal * random.lognormal(0, 0.2, len(targets))
    edges = np.append(0, np.cumsum(seconds))
    times = np.arange(0, edges[-1], STEP / RATE)
    # Each sound is held, and then glides into the next.
    knots = np.column_stack([edges[:-1] + 0.015, edges[1:] - 0.015]).ravel()
    controls = np.array([np.interp(times, knots, np.repeat(column, 2)) for column in targets.T[:6]])
    accents = random.normal(0, 1.5 * 1.15**arousal, len(edges) // 3 + 2)
    melody = np.interp(times, np.linspace(0, edges[-1], len(accents)), accents) + 0.9 * arousal - 1.5 * times
    hiss, room = random.standard_normal((2, len(times) * STEP), np.float32)
    samples = _filtered(controls, voice.pitch * 2 ** (melody / 12), hiss, 0.85 - 0.03 * arousal)
    level = voice.level + 1.5 * arousal + random.normal(0, 2)
    return np.clip(samples * 10 ** (level / 20) / samples.std() + room * 10 ** (voice.noise / 20), -1, 1)


@numba.njit
def _filtered(controls: np.ndarray, pitch: np.ndarray, hiss: np.ndarray, dullness: float) -> np.ndarray:
    """Pulses go through three resonators in a row, and hiss through a fourth."""
    samples, past, terms = np.empty(len(hiss)), np.zeros((4, 2)), np.empty((4, 3))
    phase = source = 0.0
    for step in range(len(pitch)):
        for row, (control, width) in enumerate(((0, 90), (1, 130), (2, 200), (5, 1200))):
            radius = np.exp(-np.pi * width / RATE)
            first = 2 * radius * np.cos(2 * np.pi * controls[control, step] / RATE)
            terms[row] = 1 - first + radius**2, first, -(radius**2)
        for index in range(step * STEP, (step + 1) * STEP):
            phase += pitch[step] / RATE
            source = dullness * source + int(phase) + 0.01 * hiss[index]
            phase -= int(phase)
            voiced = (source - pitch[step] / RATE / (1 - dullness)) * controls[3, step]
            for row in range(4):
                value = voiced if row < 3 else 0.1 * hiss[index] * controls[4, step]
                value = terms[row, 0] * value + terms[row, 1] * past[row, 0] + terms[row, 2] * past[row, 1]
                past[row] = value, past[row, 0]
                voiced = value if row < 3 else voiced + value
            samples[index] = voiced
    return samples
