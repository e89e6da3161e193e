"""Noticing that a corpus has changed, from the files' dates and sizes alone."""

import json
from collections.abc import Iterable
from pathlib import Path

from emofuse.runtime.digests import digest, file_stamp

RECORD = "sources.json"
UNSETTLED: list[int] = []


def corpus_version(folder: Path) -> str:
    """A word that stays the same until a file changes that the last reading depended on."""
    if not (record := folder / RECORD).exists():
        return "unread"
    recorded = json.loads(record.read_bytes())
    stamps = {path: file_stamp(path) for path in recorded["stamps"]}
    return recorded["version"] if stamps == recorded["stamps"] else digest([recorded["version"], stamps])


def settled_stamps(sources: Iterable[str], started_ns: int) -> dict[str, list[int] | None]:
    """The sources' state. One that changed after the reading began is UNSETTLED, which matches no file."""
    stamps = {path: file_stamp(path) for path in sources}
    return {path: UNSETTLED if stamp and stamp[2] >= started_ns else stamp for path, stamp in stamps.items()}


def record_version(folder: Path, version: str, stamps: dict[str, list[int] | None]) -> None:
    draft = (folder / RECORD).with_suffix(".draft")
    draft.write_text(json.dumps({"version": version, "stamps": stamps}))
    draft.replace(folder / RECORD)
