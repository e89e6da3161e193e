"""From a recording to the clips that are judged: itself if it is short, or else its turns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emofuse.audio.band import SURE_SECONDS, WIDEBAND_RATE, edges_of
from emofuse.audio.channels import mix_down
from emofuse.audio.files import open_audio
from emofuse.audio.levels import FRAME_SECONDS, find_turns, frame_levels, frame_size, has_speech

SHORTEST_SECONDS, LONGEST_TURN_SECONDS = 0.25, 15
TOO_SHORT_FOR_BAND_SECONDS = SURE_SECONDS / 2


@dataclass(frozen=True)
class Turn:
    start: float
    end: float
    samples: np.ndarray
    rate: int
    telephone: bool  # whether its recording is


def why_unjudged(turn: Turn, wideband_model: bool) -> str:
    """Empty for a turn that can be judged."""
    if turn.end - turn.start < SHORTEST_SECONDS:
        return "too short to judge"
    if not has_speech(turn.samples, turn.rate):
        return "no speech"
    if wideband_model and turn.telephone:
        return "telephone speech, which takes a model trained with acoustic.features.band: telephone"
    return ""


def turns_of_samples(samples: np.ndarray, rate: int, whole_up_to: float) -> Iterator[Turn]:
    survey = _Survey(np.array_split(samples[None], len(samples) // (10 * rate) + 1, axis=1), rate, whole_up_to)
    yield from survey.turns(samples[None, first:stop] for first, stop in survey.spans)


def turns_of_file(path: Path, whole_up_to: float) -> Iterator[Turn]:
    """One pass finds the turns and another reads them, so of a long file only 50 numbers a second are ever held."""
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
        levels, left, size = [], np.empty(0, np.float32), frame_size(rate)
        spoken = narrow = 0
        for block in blocks:
            self.length += block.shape[1]
            self.whole = [*self.whole, block] if self.length <= whole_up_to * rate else []
            left = np.concatenate([left, mono := mix_down(block)])
            levels.append(frame_levels(left, rate))
            left = left[len(left) // size * size :]
            if has_speech(mono, rate):
                spoken, narrow = spoken + len(mono), narrow + len(mono) * edges_of(mono, rate).lacks_highs
        self.telephone = rate < WIDEBAND_RATE or narrow > max(spoken / 2, TOO_SHORT_FOR_BAND_SECONDS * rate)
        self.spans = [(0, self.length)]
        if not self.whole:
            turns = find_turns(np.concatenate(levels), int(LONGEST_TURN_SECONDS / FRAME_SECONDS))
            self.spans = [(first * size, stop * size) for first, stop in turns]

    def turns(self, stretches: Iterable[np.ndarray]) -> Iterator[Turn]:
        for (first, stop), channels in zip(self.spans, stretches, strict=True):
            yield Turn(first / self.rate, stop / self.rate, mix_down(channels), self.rate, self.telephone)
        if not self.spans:
            yield Turn(0.0, self.length / self.rate, np.empty(0, np.float32), self.rate, self.telephone)
