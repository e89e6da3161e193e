"""Shards: lists of clips, each enough work for one job and each named by its content."""

import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from emofuse.audio import Clip
from emofuse.digests import digest

Record = dict[str, Any]


def split_into_shards(clips: list[Record], most_seconds: float) -> list[list[Record]]:
    """Halve the clips by the bits of a hash until each part is small enough.

    The hash is of the speaker, then of the id. So a speaker's clips stay together where they fit,
    and a new speaker changes only the shard that they land in.
    """
    keyed = [(int(digest(clip["speaker"]) + digest(clip["id"]), 16), clip) for clip in clips]

    def halves(part: list[tuple[int, Record]], bit: int) -> Iterator[list[Record]]:
        if len(part) > 1 and sum(clip["seconds"] for _, clip in part) > most_seconds:
            for side in (0, 1):
                yield from halves([(key, clip) for key, clip in part if key >> bit & 1 == side], bit - 1)
        elif part:
            yield [clip for _, clip in part]

    return list(halves(keyed, 127))


def write_shard(clips: list[Record], folder: Path, named_by: tuple[str, ...] = ("id", "digest")) -> str:
    """Store the clips and return the shard's name. Paths stay out of the name, so a corpus can move."""
    name = digest([[clip[field] for field in named_by] for clip in clips])
    (folder / f"{name}.json").write_text(json.dumps(clips))
    return name


def read_shard(path: str | Path) -> list[Record]:
    return json.loads(Path(path).read_bytes())


def clip_of(record: Record) -> Clip:
    return Clip(**{field.name: record.get(field.name) for field in fields(Clip)})  # type: ignore[arg-type]
