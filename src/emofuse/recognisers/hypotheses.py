"""The one form of every recogniser's output."""

import math
from dataclasses import dataclass, field
from typing import Self

from emofuse.text.spelling import Spelling


@dataclass
class Hypothesis:
    """Words, each with its confidence, and its times in seconds from the utterance's start.

    A recogniser gives them as it spells them, so that other text settings decode nothing again.
    """

    id: str
    words: list[str] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)
    ends: list[float] = field(default_factory=list)
    note: str = ""  # why the recogniser's own words were not taken

    @classmethod
    def untimed(cls, name: str, text: str) -> Self:
        """From plain text, whose words have no times and full confidence."""
        hypothesis = cls(name)
        for word in text.split():
            hypothesis.add(word, 1.0, math.nan, math.nan)
        return hypothesis

    def add(self, word: str, confidence: float, start: float, end: float) -> None:
        self.words.append(word)
        self.confidences.append(min(max(confidence, 0.0), 1.0))
        self.starts.append(round(start, 2))
        self.ends.append(round(end, 2))

    def normalised(self, spelling: Spelling) -> "Hypothesis":
        """Each word becomes one, several, or none if it is a noise mark."""
        normalised = Hypothesis(self.id, note=self.note)
        for words, *facts in zip(spelling.words_of(self.words), self.confidences, self.starts, self.ends, strict=True):
            for word in words:
                normalised.add(word, *facts)
        return normalised
