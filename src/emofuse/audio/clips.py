"""Reading utterances: a stretch of a file, as one channel."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from emofuse.audio.channels import mix_down
from emofuse.audio.files import Span, open_audio
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS, LOWEST_RATE

CLIPS_AT_ONCE = 500


@dataclass(frozen=True)
class Clip:
    """Where one utterance is. Times are in seconds, and channels count from 1."""

    id: str
    path: str
    start: float | None = None
    end: float | None = None
    channel: int | None = None

    def span(self, rate: int) -> Span:
        """It stops just past the longest utterance, so that no more is ever held."""
        first = round((self.start or 0) * rate)
        limit = first + LONGEST_UTTERANCE_SECONDS * rate + 1
        return first, limit if self.end is None else min(round(self.end * rate), limit)

    def mono(self, channels: np.ndarray) -> np.ndarray:
        return channels[self.channel - 1] if self.channel else mix_down(channels)


@dataclass(frozen=True)
class Utterance:
    """What every recogniser and extractor is given, in a study and by a saved model."""

    clip: Clip
    samples: np.ndarray
    rate: int
    speaker: str = ""
    own_features: Mapping[str, float] | None = None  # those that a user gives with new audio

    @classmethod
    def unheard(cls, clip: Clip) -> "Utterance":
        """For what needs only to know which utterance it is."""
        return cls(clip, np.empty(0, np.float32), LOWEST_RATE)


def read_clips(clips: Sequence[Clip]) -> Iterator[tuple[np.ndarray, int]]:
    """Each clip's samples and their rate. Neighbours that share a file are read in one pass over it."""
    for offset in range(0, len(clips), CLIPS_AT_ONCE):
        batch, by_path = clips[offset : offset + CLIPS_AT_ONCE], dict[str, list[int]]()
        for number, clip in enumerate(batch):
            by_path.setdefault(clip.path, []).append(number)
        read: dict[int, tuple[np.ndarray, int]] = {}
        for number, clip in enumerate(batch):
            if number not in read:
                read |= _read_file({other: batch[other] for other in by_path[clip.path]}, clip.path)
            yield read.pop(number)


def _read_file(clips: dict[int, Clip], path: str) -> dict[int, tuple[np.ndarray, int]]:
    in_time = sorted(clips.items(), key=lambda numbered: numbered[1].start or 0)
    with open_audio(path) as file:
        stretches = file.stretches(clip.span(file.rate) for _, clip in in_time)
        return {
            number: (clip.mono(channels).copy(), file.rate)
            for (number, clip), channels in zip(in_time, stretches, strict=True)
        }
