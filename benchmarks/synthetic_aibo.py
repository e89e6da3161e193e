"""Build a corpus of any size in FAU Aibo's layout: synthetic speech in a made-up language of 1,000 words.

At the default size it has Aibo's counts of speakers, utterances and classes. The same seed gives the same files.
"""

import argparse
from pathlib import Path

import numpy as np
import soundfile
from formant_voice import CONSONANTS, RATE, VOWELS, Voice, speak

AIBO = {("Ohm", "NEG"): 3358, ("Ohm", "IDL"): 6601, ("Mont", "NEG"): 2465, ("Mont", "IDL"): 5792}
UTTERANCES, SPEAKERS, VOCABULARY = sum(AIBO.values()), 51, 1000
MEAN_WORDS = 2.7


class Language:
    """Zipf's law, with favourite successors for each word, and some words that lean to each class."""

    def __init__(self, random: np.random.Generator) -> None:
        words: dict[str, None] = {}
        while len(words) < VOCABULARY:
            syllables = (random.choice(CONSONANTS) + random.choice(VOWELS) for _ in range(random.integers(2, 4)))
            words["".join(syllables) + random.choice(CONSONANTS) * (random.random() < 0.5)] = None
        self.words, self.successors = list(words), random.zipf(1.3, (VOCABULARY, 3)) % VOCABULARY
        shares, leaning = 1 / np.arange(2, VOCABULARY + 2) ** 1.1, np.exp(random.normal(0, 0.4, VOCABULARY))
        self.cumulative = {"NEG": np.cumsum(shares * leaning), "IDL": np.cumsum(shares / leaning)}

    def sentence(self, label: str, random: np.random.Generator) -> list[str]:
        cumulative = self.cumulative[label]
        numbers = np.searchsorted(cumulative, cumulative[-1] * random.random(random.geometric(1 / MEAN_WORDS)))
        for place in np.flatnonzero(random.random(len(numbers) - 1) < 0.3):
            numbers[place + 1] = self.successors[numbers[place], random.integers(3)]
        return [self.words[number] for number in numbers]


def build(folder: Path, utterances: int = UTTERANCES, speakers: int = SPEAKERS, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    language = Language(random)
    ends = np.round(np.cumsum(list(AIBO.values())) * utterances / UTTERANCES).astype(int)
    counts = dict(zip(AIBO, np.diff(ends, prepend=0), strict=True))
    (folder / "wav").mkdir(parents=True, exist_ok=True)
    label_lines, text_lines = [], []
    for school, pupils in (("Ohm", speakers - speakers // 2), ("Mont", speakers // 2)):
        labels = random.permutation(np.repeat(["NEG", "IDL"], [counts[school, "NEG"], counts[school, "IDL"]]))
        # Everyone says something, and some say far more than others.
        sizes = 1 + random.multinomial(len(labels) - pupils, random.dirichlet(np.full(pupils, 8)))
        for pupil, own_labels in enumerate(np.split(labels, np.cumsum(sizes)[:-1]), 1):
            voice, temper = Voice.drawn(random), random.normal(0, 0.4)
            for turn, label in enumerate(own_labels, 1):
                name, words = f"{school}_{pupil:02d}_{turn:03d}_00", language.sentence(label, random)
                samples = speak(words, voice, temper + random.normal(1.8 * (label == "NEG")), random)
                soundfile.write(folder / f"wav/{name}.wav", samples, RATE, "PCM_16")
                label_lines.append(f"{name} {label} 1.0\n")
                text_lines.append(f"{name} {' '.join(words)}\n")
    (folder / "transliteration").mkdir(exist_ok=True)
    (folder / "transliteration/transliteration.txt").write_text("".join(text_lines))
    (label_folder := folder / "labels/IS2009EmotionChallenge").mkdir(parents=True, exist_ok=True)
    (label_folder / "chunk_labels_2cl_corpus.txt").write_text("".join(label_lines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--utterances", type=int, default=UTTERANCES)
    parser.add_argument("--speakers", type=int, default=SPEAKERS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not 2 <= options.speakers <= options.utterances // 2:
        parser.error("there must be two speakers or more, and at least twice as many utterances")
    build(**vars(options))
