"""What is known of each clip's audio. A file is read again only when it, or what is wanted of it, has changed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xxhash

from emofuse.audio.band import edges_of
from emofuse.audio.clips import Clip
from emofuse.audio.files import AudioFile, UnreadableError, open_audio
from emofuse.audio.levels import peak_and_swing
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS
from emofuse.corpus.listing import Entry
from emofuse.runtime.code import code_digest
from emofuse.runtime.digests import file_stamp
from emofuse.runtime.jobs import progress

END_TOLERANCE_SECONDS = 0.1  # annotation tools round an end time up
TOO_LONG = (
    f"lasts over {LONGEST_UTTERANCE_SECONDS} s, which is the most for an utterance. "
    "Cut it into turns with the manifest's `start` and `end` columns"
)


@dataclass(frozen=True)
class AudioFacts:
    seconds: float
    digest: str  # of the samples, so that it is the same in any lossless format
    rate: int
    format: str
    channels: int
    peak_db: float
    swing_db: float
    lacks_highs: bool
    lacks_lows: bool


Facts = dict[str, Any]  # AudioFacts as JSON holds them, or only a `fault`


def audio_facts(entries: Sequence[Entry], cache: Path | None) -> pd.DataFrame:
    """A row for each entry: its AudioFacts, or else the fault."""
    by_path: dict[str, dict[str, Clip]] = {}
    for entry in entries:
        if entry.path:
            clip = Clip(entry.id, entry.path, entry.start, entry.end, entry.channel)
            by_path.setdefault(entry.path, {})[_stretch(entry)] = clip
    version = code_digest(Path(__file__))
    stored = json.loads(cache.read_bytes()).get(version, {}) if cache and cache.exists() else {}
    index: dict[str, Any] = {}
    for path in progress(sorted(by_path), "audio files"):
        stamp, known = file_stamp(path), stored.get(path)
        unchanged = known and known["stamp"] == stamp and known["clips"].keys() >= by_path[path].keys()
        index[path] = known if unchanged else {"stamp": stamp, "clips": _examine(path, by_path[path])}
    if cache:
        draft = cache.with_suffix(".draft")
        draft.write_text(json.dumps({version: index}))
        draft.replace(cache)
    rows: list[Facts] = [index[entry.path]["clips"][_stretch(entry)] if entry.path else {} for entry in entries]
    table = pd.DataFrame(rows, columns=[*AudioFacts.__annotations__, "fault"])
    return table.astype(dict.fromkeys(("fault", "digest", "format"), str))


def fault_problems(utterances: pd.DataFrame) -> list[str]:
    """A message for each entry whose audio facts hold a fault."""
    faulty = utterances.dropna(subset="fault")
    return [f"{row.place}: the audio {row.path} {row.fault}." for row in faulty.itertuples()]


def _stretch(entry: Entry) -> str:
    return f"{entry.start} {entry.end} {entry.channel}"


def _examine(path: str, clips: dict[str, Clip]) -> dict[str, Facts]:
    in_time = sorted(clips.items(), key=lambda named: named[1].start or 0)
    try:
        with open_audio(path) as file:
            stretches = file.stretches((clip.span(file.rate) for _, clip in in_time), may_seek=False)
            found = {
                name: _facts(clip, file, samples) for (name, clip), samples in zip(in_time, stretches, strict=True)
            }
            if any(facts.get("fault") != TOO_LONG for facts in found.values()):
                for _ in file.blocks():  # to find damage further on
                    pass
    except UnreadableError as error:
        return {name: {"fault": str(error)} for name in clips}
    return found


def _facts(clip: Clip, file: AudioFile, channels: np.ndarray) -> Facts:
    seconds = channels.shape[1] / file.rate
    if seconds > LONGEST_UTTERANCE_SECONDS:
        return {"fault": TOO_LONG}
    if not seconds or (clip.end or 0) > (clip.start or 0) + seconds + END_TOLERANCE_SECONDS:
        length = file.position / file.rate
        return {"fault": f"lasts {length:.2f} s, and so does not hold the stretch from `start` to `end` (in seconds)"}
    if (clip.channel or 1) > file.channels:
        return {"fault": f"has no channel {clip.channel}"}
    samples = np.ascontiguousarray(clip.mono(channels))
    recording = (seconds, xxhash.xxh3_64_hexdigest(samples.data, seed=file.rate), file.rate, file.format, file.channels)
    return vars(AudioFacts(*recording, *peak_and_swing(samples, file.rate), **vars(edges_of(samples, file.rate))))
