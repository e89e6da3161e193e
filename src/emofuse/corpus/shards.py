"""Shards: lists of clips, each enough work for one job and each named by its content."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from emofuse.audio.band import FULL_BAND, Passband
from emofuse.audio.clips import Clip, Utterance, read_clips
from emofuse.runtime.digests import digest
from emofuse.runtime.jobs import progress

if TYPE_CHECKING:  # a decoding job does without pandas
    import pandas as pd

Record = dict[str, Any]


def split_into_shards(clips: list[Record], most_seconds: float, by_speaker: bool = True) -> list[list[Record]]:
    """Halve the clips by the bits of a hash until each part is small enough.

    The hash is of the speaker, then of the id. So a speaker's clips stay together where they fit,
    and a new speaker changes only the shard that they land in. Without `by_speaker`, it is of the id alone.
    """
    keyed = [(int(digest(clip["speaker" if by_speaker else "id"]) + digest(clip["id"]), 16), clip) for clip in clips]

    def halves(part: list[tuple[int, Record]], bit: int) -> Iterator[list[Record]]:
        if len(part) > 1 and sum(clip["seconds"] for _, clip in part) > most_seconds:
            for side in (0, 1):
                yield from halves([(key, clip) for key, clip in part if key >> bit & 1 == side], bit - 1)
        elif part:
            yield [clip for _, clip in part]

    return list(halves(keyed, 127))


@dataclass(frozen=True)
class ShardStore:
    folder: Path
    most_seconds: float
    passband: Passband = FULL_BAND
    seconds: dict[str, int] = field(default_factory=dict)  # of audio, under each name that was stored

    def index_cache(self, name: str) -> Path:
        """Where the index of some further audio is kept: beside the shards, which each plan writes anew."""
        return self.folder.with_name(f"{name}-index.json")

    def shards(self, audio: "pd.DataFrame", named_by: tuple[str, ...] = (), by_speaker: bool = True) -> tuple[str, ...]:
        """Split the utterances, store each part and return the names. Paths are in no name, so a corpus can move."""
        parts = split_into_shards(self.records(audio), self.most_seconds, by_speaker)
        keys = ("id", "digest", "passband", *named_by)
        return tuple(self.put(part, [[clip[key] for key in keys] for clip in part], part) for part in parts)

    def listing(self, clips: Sequence[Clip]) -> str:
        """One shard of all the clips, for work that does not listen to them."""
        listed = [{"id": clip.id, "path": clip.path, "start": clip.start, "end": clip.end} for clip in clips]
        return self.put(listed, listed)

    def records(self, audio: "pd.DataFrame") -> list[Record]:
        """With the band that they are to be heard in."""
        return [record | {"passband": vars(self.passband)} for record in records(audio)]

    def remove_others(self) -> None:
        """Those of earlier plans."""
        for path in self.folder.glob("*.json"):
            if re.fullmatch("[0-9a-f]{16}", path.stem) and path.stem not in self.seconds:
                path.unlink()

    def put(self, content: object, identity: object, clips: Sequence[Record] = ()) -> str:
        name = digest(identity)
        self.seconds[name] = round(sum(clip["seconds"] for clip in clips))
        (self.folder / f"{name}.json").write_text(json.dumps(content))
        return name


def read_shard(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def clip_of(record: Record) -> Clip:
    start, end, channel = map(record.get, ("start", "end", "channel"))
    return Clip(record["id"], record["path"], start, end, channel, Passband(**record.get("passband", {})))


def read_audio(records: Sequence[Record]) -> Iterator[Utterance]:
    clips = [clip_of(record) for record in records]
    for record, clip, (samples, rate) in zip(progress(records, "utterances"), clips, read_clips(clips), strict=True):
        yield Utterance(clip, samples, rate, record["speaker"])


def records(audio: "pd.DataFrame") -> list[Record]:
    """The rows of an audio table as plain values."""
    table = audio.astype({"channel": "Int64"})
    return table.astype(object).where(table.notna(), None).to_dict("records")
