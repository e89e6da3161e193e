"""What is known of each audio file. A file is read again only when it has changed."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from emofuse.audio import LONGEST_UTTERANCE_SECONDS, check_rate
from emofuse.audio_files import UnreadableError, checked_blocks, open_audio
from emofuse.bandwidth import is_wideband, long_term_spectrum
from emofuse.digests import code_digest, file_digest, file_stamp
from emofuse.jobs import progress


@dataclass(frozen=True)
class Recording:
    stamp: list[int] | None
    digest: str
    rate: int
    frames: int
    channels: int
    wideband: bool


def index_audio(used_whole: dict[str, bool], cache: Path | None) -> dict[str, Recording | UnreadableError]:
    """Index each path. One that is `used_whole` and too long is refused before it is read."""
    version = code_digest(Path(__file__))
    stored = json.loads(cache.read_bytes()).get(version, {}) if cache and cache.exists() else {}
    index: dict[str, Recording | UnreadableError] = {}
    for path in progress(sorted(used_whole), "audio files"):
        try:
            unchanged = path in stored and stored[path]["stamp"] == file_stamp(path)
            index[path] = Recording(**stored[path]) if unchanged else _examine(Path(path), used_whole[path])
        except UnreadableError as error:
            index[path] = error
    if cache:
        readable = {path: asdict(found) for path, found in index.items() if isinstance(found, Recording)}
        draft = cache.with_suffix(".draft")
        draft.write_text(json.dumps({version: readable}))
        draft.replace(cache)
    return index


def too_long(seconds: float) -> str:
    return (
        f"lasts {seconds:.0f} s, and an utterance may last {LONGEST_UTTERANCE_SECONDS} s. "
        "Cut it into turns with the manifest's `start` and `end` columns"
    )


def _examine(path: Path, used_whole: bool) -> Recording:
    stamp = file_stamp(path)
    with open_audio(path) as file:
        check_rate(file.rate)
        if used_whole and file.frames > LONGEST_UTTERANCE_SECONDS * file.rate:
            raise UnreadableError(too_long(file.frames / file.rate))
        power = sum(map(long_term_spectrum, checked_blocks(file)), np.zeros(1))
        return Recording(stamp, file_digest(path), file.rate, file.frames, file.channels, is_wideband(power, file.rate))
