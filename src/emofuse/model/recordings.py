"""From a recording to the clips that are judged: itself if it is short, or else its turns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emofuse.audio.band import SURE_SECONDS, WIDEBAND_RATE, edges_of
from emofuse.audio.channels import mix_down
from emofuse.audio.files import open_audio
from emofuse.audio.levels import LEAST_SWING_DB, peak_and_swing
from emofuse.audio.turns import TurnFinder

SHORTEST_SECONDS = 0.25
TOO_SHORT_FOR_BAND_SECONDS = SURE_SECONDS / 2


@dataclass(frozen=True)
class Turn:
    start: float
    end: float
    samples: np.ndarray
    rate: int
    telephone: bool  # whether its recording is


def why_unjudged(turn: Turn) -> str:
    """Empty for a turn that is worth hearing."""
    return "too short to judge" if turn.end - turn.start < SHORTEST_SECONDS else ""


def turns_of_samples(samples: np.ndarray, rate: int, whole_up_to: float) -> Iterator[Turn]:
    survey = _Survey(np.array_split(samples[None], len(samples) // (10 * rate) + 1, axis=1), rate, whole_up_to)
    yield from survey.turns(samples[None, first:stop] for first, stop in survey.spans)


def turns_of_file(path: Path, whole_up_to: float) -> Iterator[Turn]:
    """One pass finds the turns and another reads them, so of a long file little is ever held."""
    with open_audio(path) as file:
        survey = _Survey(file.blocks(), file.rate, whole_up_to)
    if survey.whole:
        yield from survey.turns([np.hstack(survey.whole)])
        return
    with open_audio(path) as file:
        yield from survey.turns(file.stretches(survey.spans))


class _Survey:
    """Where a recording's turns are, and whether it is telephone speech. `blocks` have a row for each channel."""

    def __init__(self, blocks: Iterable[np.ndarray], rate: int, whole_up_to: float) -> None:
        self.rate, self.length, self.whole = rate, 0, list[np.ndarray]()
        finder, spoken, narrow = TurnFinder(rate), 0, 0
        for block in blocks:
            self.length += block.shape[1]
            self.whole.append(block)
            if self.length > whole_up_to * rate:
                while self.whole:
                    finder.hear(mix_down(self.whole.pop(0)))
            mono = mix_down(block)
            if len(mono) and peak_and_swing(mono, rate)[1] > LEAST_SWING_DB:
                spoken, narrow = spoken + len(mono), narrow + len(mono) * edges_of(mono, rate).lacks_highs
        self.telephone = rate < WIDEBAND_RATE or narrow > max(spoken / 2, TOO_SHORT_FOR_BAND_SECONDS * rate)
        self.spans = [(0, self.length)]
        if not self.whole:
            self.spans = [(round(start * rate), round(end * rate)) for start, end in finder.turns()]

    def turns(self, stretches: Iterable[np.ndarray]) -> Iterator[Turn]:
        for (first, stop), channels in zip(self.spans, stretches, strict=True):
            yield Turn(first / self.rate, stop / self.rate, mix_down(channels), self.rate, self.telephone)
        if not self.spans:
            yield Turn(0.0, self.length / self.rate, np.empty(0, np.float32), self.rate, self.telephone)
