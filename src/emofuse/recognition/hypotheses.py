"""The one form of every recogniser's output."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from emofuse.text import normalise


@dataclass
class Hypothesis:
    """Normalised words, each with its confidence, and its times in seconds from the utterance's start."""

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
        hypothesis.add(text, 1.0, math.nan, math.nan)
        return hypothesis

    def add(self, token: str, confidence: float, start: float, end: float) -> None:
        """Append what a recogniser's token normalises to: a word, several, or none for a noise mark."""
        for word in normalise(token).split():
            self.words.append(word)
            self.confidences.append(min(max(confidence, 0.0), 1.0))
            self.starts.append(round(start, 2))
            self.ends.append(round(end, 2))


def write_decoded(path: str | Path, hypotheses: Iterable[Hypothesis], cpu_seconds: float) -> None:
    """One shard at one beam. It is JSON so that a decoding job need not load pandas."""
    Path(path).write_text(json.dumps({"cpu_seconds": cpu_seconds, "hypotheses": list(map(vars, hypotheses))}))
