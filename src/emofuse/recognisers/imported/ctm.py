"""NIST's CTM: a line for each word, under the name of its utterance or of its recording."""

import math
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from emofuse.audio.clips import Clip
from emofuse.corpus.cells import SIDES
from emofuse.corpus.recordings import RecordingIndex
from emofuse.corpus.text_files import read_lines
from emofuse.recognisers.hypotheses import Hypothesis

MOST_OVERLAPPING = 8  # utterances that may be under way at once in one recording


@dataclass(frozen=True)
class TimedWord:
    place: str
    name: str
    channel: str
    start: float
    end: float
    word: str
    confidence: float | None


def read_ctm(
    path: Path, encoding: str | None, ids: Collection[str], clips: Sequence[Clip], problems: list[str]
) -> tuple[dict[str, Hypothesis], int]:
    """The hypotheses by name, and how many words of the recordings lie in no utterance."""
    words = sorted(_words(path, encoding, problems), key=lambda word: word.start)
    given = [word.confidence for word in words if word.confidence is not None]
    are_logs = bool(given) and min(given) < 0 and max(given) <= 0.01
    recordings, found, outside = RecordingIndex(clips), dict[str, Hypothesis](), 0
    for word in words:
        confidence = 1.0 if word.confidence is None else math.exp(word.confidence) if are_logs else word.confidence
        if not 0 <= confidence <= 1.02:  # rounding can take a posterior just past 1
            problems.append(
                f"{word.place}: the confidence {confidence:g} is not between 0 and 1, and not all are logarithms."
            )
        owners = [Clip(word.name, "")]
        if word.name not in ids and (of_recording := recordings.clips_of(word.name)):
            owners = _clips_around(word, of_recording)
            outside += not owners
        for clip in owners:
            times = (max(time - (clip.start or 0), 0) for time in (word.start, word.end))
            found.setdefault(clip.id, Hypothesis(clip.id)).add(word.word, confidence, *times)
    return found, outside


def _words(path: Path, encoding: str | None, problems: list[str]) -> list[TimedWord]:
    words = []
    for number, line in enumerate(read_lines(path, encoding), start=1):
        if not line.strip() or line.startswith(";;"):
            continue
        place = f"{path}, line {number}"
        try:
            name, channel, start, length, word, confidence, *_ = [*line.split(), "NA"]
            begins, lasts = _number(start), _number(length)
            stated = None if confidence.upper() in ("NA", "<NA>", "NAN") else _number(confidence)
        except ValueError:
            problems.append(f"{place}: a CTM line reads `name channel start duration word [confidence]`.")
        else:
            words.append(TimedWord(place, name, channel.lower(), begins, begins + lasts, word, stated))
    return words


def _number(field: str) -> float:
    return float(field.replace(",", "."))


def _clips_around(word: TimedWord, clips: list[Clip]) -> list[Clip]:
    """Those on the word's channel that hold its midpoint, as sclite assigns it."""
    middle, channel = (word.start + word.end) / 2, str(SIDES.get(word.channel, word.channel))
    begun = bisect_right(clips, middle, key=lambda clip: clip.start or 0)
    return [
        clip
        for clip in clips[max(begun - MOST_OVERLAPPING, 0) : begun]
        if middle < (clip.end or math.inf) and (not clip.channel or str(clip.channel) == channel)
    ]
