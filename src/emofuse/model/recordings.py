"""From a recording to the clips that are judged: itself if it is short, or else its turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emofuse.audio import Clip, check_rate, read_clip
from emofuse.audio_files import AUDIO_SUFFIXES, checked_blocks, open_audio
from emofuse.bandwidth import is_wideband, long_term_spectrum
from emofuse.turns import FRAME_SECONDS, find_turns, frame_levels, frame_size, has_speech

SHORTEST_SECONDS, LONGEST_TURN_SECONDS = 0.25, 15


@dataclass(frozen=True)
class Turn:
    start: float
    end: float
    samples: np.ndarray
    rate: int


def why_unjudged(turn: Turn, wideband_model: bool) -> str:
    """Empty for a turn that can be judged."""
    if turn.end - turn.start < SHORTEST_SECONDS:
        return "too short to judge"
    if not has_speech(turn.samples, turn.rate):
        return "no speech"
    if wideband_model and not is_wideband(long_term_spectrum(turn.samples), turn.rate):
        return "telephone speech, which takes a model trained with acoustic.features.band: telephone"
    return ""


def audio_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("[!.]*") if path.suffix.lower() in AUDIO_SUFFIXES and path.is_file())
    return sorted(found)


def turns_of_samples(samples: np.ndarray, rate: int, whole_up_to: float) -> Iterator[Turn]:
    spans = _spans(frame_levels(samples, rate), rate, len(samples), whole_up_to)
    yield from (Turn(start, end, samples[round(start * rate) : round(end * rate)], rate) for start, end in spans)
    if not spans:
        yield _without_speech(len(samples), rate)


def turns_of_file(path: Path, whole_up_to: float) -> Iterator[Turn]:
    """One pass finds the turns, and each is then read alone, so only 50 numbers a second are ever held."""
    with open_audio(path) as file:
        check_rate(file.rate)
        levels, left, size = [], np.empty(0, np.float32), frame_size(file.rate)
        for block in checked_blocks(file):
            left = np.concatenate([left, block.mean(axis=1)])
            levels.append(frame_levels(left, file.rate))
            left = left[len(left) // size * size :]
    spans = _spans(np.concatenate(levels), file.rate, file.frames, whole_up_to)
    yield from (Turn(start, end, *read_clip(Clip("", str(path), start, end))) for start, end in spans)
    if not spans:
        yield _without_speech(file.frames, file.rate)


def _without_speech(length: int, rate: int) -> Turn:
    return Turn(0.0, length / rate, np.empty(0, np.float32), rate)


def _spans(levels: np.ndarray, rate: int, length: int, whole_up_to: float) -> list[tuple[float, float]]:
    if length <= whole_up_to * rate:
        return [(0.0, length / rate)]
    seconds = frame_size(rate) / rate
    turns = find_turns(levels, int(LONGEST_TURN_SECONDS / FRAME_SECONDS))
    return [(first * seconds, stop * seconds) for first, stop in turns]
