"""Noticing that a corpus has changed, from the files' dates and sizes alone."""

import json
from collections.abc import Iterable
from pathlib import Path

from emofuse.digests import digest, file_stamp


def corpus_version(record: Path) -> str:
    """A word that stays the same until a file changes that the last reading depended on."""
    if not record.exists():
        return "unread"
    recorded = json.loads(record.read_bytes())
    stamps = {path: file_stamp(path) for path in recorded["stamps"]}
    return recorded["version"] if stamps == recorded["stamps"] else digest([recorded["version"], stamps])


def record_version(record: Path, version: str, sources: Iterable[str], started_ns: int) -> None:
    """Note the sources' state. One that changed after the reading `started_ns` counts as unread."""
    stamps = {path: file_stamp(path) for path in sources}
    settled = {path: stamp if not stamp or stamp[2] < started_ns else [] for path, stamp in stamps.items()}
    draft = record.with_suffix(".draft")
    draft.write_text(json.dumps({"version": version, "stamps": settled}))
    draft.replace(record)
