"""The demo's speakers, and what each of them says.

The seed and the effect sizes were fixed before anything was scored. Do not tune them.
"""

from dataclasses import dataclass

import numpy as np

from emofuse.demo.commands import command

SEED = 2009
NEG_SHARE = 1 / 3
AROUSAL_SHIFT = 1.8  # how far annoyance moves the voice, in standard deviations of its own variation
MOODS = ("annoyed", "kind", "plain")
MOOD_SHARES = {"NEG": (0.7, 0.05, 0.25), "IDL": (0.1, 0.4, 0.5)}  # of the wording, whatever the voice does

BASE_VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
VOICE_ROTATION = ("ljspeech", "john", "cori", "ljspeech", "john")
UTTERANCES_EACH = 36


@dataclass(frozen=True)
class Speaker:
    name: str
    base_voice: str
    formant_ratio: float
    pitch_shift: float  # semitones
    level: float  # dB


@dataclass(frozen=True)
class Line:
    id: str
    label: str
    text: str
    arousal: float


def random_for(name: str, purpose: str) -> np.random.Generator:
    return np.random.default_rng([SEED, *f"{name} {purpose}".encode()])


def speaker(name: str) -> Speaker:
    random = random_for(name, "voice")
    base_voice = VOICE_ROTATION[(int(name[1:]) - 1) % len(VOICE_ROTATION)]
    return Speaker(name, base_voice, random.uniform(0.88, 1.15), random.uniform(-3, 3), random.normal(0, 1.5))


def lines(name: str) -> list[Line]:
    random = random_for(name, "lines")
    script = []
    for number in range(1, UTTERANCES_EACH + 1):
        label = "NEG" if random.random() < NEG_SHARE else "IDL"
        text = command(random.choice(MOODS, p=MOOD_SHARES[label]), random)
        script.append(Line(f"{name}-{number:02d}", label, text, AROUSAL_SHIFT * (label == "NEG") + random.normal()))
    return script
