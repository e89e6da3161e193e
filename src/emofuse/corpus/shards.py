"""Shards: lists of clips, each enough work for one job and each named by its content."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from emofuse.audio.clips import Clip, Utterance, read_clips
from emofuse.audio.degradation import Degradation
from emofuse.audio.front_end import FrontEnd, Quality
from emofuse.runtime.digests import digest
from emofuse.runtime.jobs import progress
from emofuse.runtime.plain import from_plain, to_plain

if TYPE_CHECKING:  # a decoding job does without pandas
    import pandas as pd

Record = dict[str, Any]
SCRAP_SHARE = 1 / 3  # of a full shard. Halving down to a talkative speaker leaves many smaller, which are joined.


def split_into_shards(clips: list[Record], most_seconds: float, by_speaker: bool = True) -> list[list[Record]]:
    """Halve the clips by the bits of a hash until each part is small enough.

    The hash is of the speaker, then of the id. So a speaker's clips stay together where they fit,
    and a new speaker seldom changes another shard than their own. Without `by_speaker`, it is of the id alone.
    """
    keyed = [(int(digest(clip["speaker" if by_speaker else "id"]) + digest(clip["id"]), 16), clip) for clip in clips]

    def halves(part: list[tuple[int, Record]], bit: int) -> list[list[Record]]:
        if len(part) < 2 or _seconds(clip for _, clip in part) <= most_seconds:
            return [[clip for _, clip in part]] if part else []
        sides = ([(key, clip) for key, clip in part if key >> bit & 1 == side] for side in (0, 1))
        shards = [shard for side in sides for shard in halves(side, bit - 1)]
        scraps = [shard for shard in shards if _seconds(shard) < SCRAP_SHARE * most_seconds]
        if len(scraps) < 2:
            return shards
        return [*(shard for shard in shards if shard not in scraps), scraps[0] + scraps[1]]

    return halves(keyed, 127)


def _seconds(clips: Iterable[Record]) -> float:
    return sum(clip["seconds"] for clip in clips)


@dataclass(frozen=True)
class ShardStore:
    folder: Path
    most_seconds: float
    front_end: FrontEnd = field(default_factory=FrontEnd)
    seconds: dict[str, int] = field(default_factory=dict)  # of audio, under each name that was stored
    ids: dict[str, set[str]] = field(default_factory=dict)  # of the utterances, likewise

    def index_cache(self, name: str) -> Path:
        """Where the index of some further audio is kept: beside the shards, which each plan writes anew."""
        return self.folder.with_name(f"{name}-index.json")

    def shards(self, audio: "pd.DataFrame", named_by: tuple[str, ...] = (), by_speaker: bool = True) -> tuple[str, ...]:
        return self.shards_of(self.records(audio), named_by, by_speaker)

    def shards_of(self, clips: list[Record], named_by: tuple[str, ...], by_speaker: bool = True) -> tuple[str, ...]:
        """Split the clips, store each part and return the names. Paths are in no name, so a corpus can move."""
        parts, keys = split_into_shards(clips, self.most_seconds, by_speaker), ("id", "digest", "front_end", *named_by)
        return tuple(self.put(part, [[clip[key] for key in keys] for clip in part], part) for part in parts)

    def listing(self, clips: Sequence[Clip]) -> str:
        """One shard of all the clips, for work that does not listen to them."""
        listed = [{"id": clip.id, "path": clip.path, "start": clip.start, "end": clip.end} for clip in clips]
        return self.put(listed, listed)

    def records(self, audio: "pd.DataFrame") -> list[Record]:
        """With the front end that they are to be heard through."""
        front_end = {"front_end": to_plain(self.front_end)}
        return [record | front_end for record in records(audio)]

    def remove_others(self) -> None:
        """Those of earlier plans."""
        for path in self.folder.glob("*.json"):
            if re.fullmatch("[0-9a-f]{16}", path.stem) and path.stem not in self.seconds:
                path.unlink()

    def put(self, content: object, identity: object, clips: Sequence[Record] = ()) -> str:
        name = digest(identity)
        self.seconds[name] = round(_seconds(clips))
        self.ids[name] = {clip["id"] for clip in clips}
        (self.folder / f"{name}.json").write_text(json.dumps(content))
        return name


def read_shard(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def clip_of(record: Record) -> Clip:
    start, end, channel = map(record.get, ("start", "end", "channel"))
    return Clip(record["id"], record["path"], start, end, channel)


def read_audio(records: Sequence[Record]) -> Iterator[Utterance]:
    """As a recogniser hears them."""
    for recorded, front_end in _recorded(records):
        yield replace(recorded, samples=front_end.whole(recorded.samples, recorded.rate))


def read_speech(records: Sequence[Record], qualities: list[Quality]) -> Iterator[Utterance]:
    """As a voice system hears them. `qualities` gains that of each."""
    for recorded, front_end in _recorded(records):
        samples, rate, quality = front_end.speech(recorded.samples, recorded.rate)
        qualities.append(quality)
        yield replace(recorded, samples=samples, rate=rate)


def _recorded(records: Sequence[Record]) -> Iterator[tuple[Utterance, FrontEnd]]:
    clips = [clip_of(record) for record in records]
    for record, clip, recording in zip(progress(records, "utterances"), clips, read_clips(clips), strict=True):
        front_end = from_plain(record.get("front_end", {}), FrontEnd)
        if "degradation" in record:
            recording = from_plain(record["degradation"], Degradation).applied(*recording, front_end.passband)
        yield Utterance(clip, *recording, record["speaker"]), front_end


def records(audio: "pd.DataFrame") -> list[Record]:
    """The rows of an audio table as plain values."""
    table = audio.astype({"channel": "Int64"})
    return table.astype(object).where(table.notna(), None).to_dict("records")
