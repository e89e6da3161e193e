"""The files of a folder that is to be judged."""

import os
from collections.abc import Iterator
from pathlib import Path

from emofuse.audio.files import AUDIO_SUFFIXES


def files_under(folder: Path, ancestors: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file in order of name, through linked folders too. A folder that cannot be listed comes as itself."""
    if folder.resolve() in ancestors:  # a link back up, whose files are listed already
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for entry in entries:
        yield from files_under(entry, ancestors | {folder.resolve()}) if entry.is_dir() else [entry]


def is_named_as_audio(path: Path) -> bool:
    """macOS leaves a hidden file of the same suffix beside each one that it copies."""
    return path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith("._")


def printable(path: str | Path) -> str:
    """With `\\xe4` for a byte of the name that is not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
