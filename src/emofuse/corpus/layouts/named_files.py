"""What the corpora that keep their labels in their file names have in common."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from emofuse.audio.files import AUDIO_SUFFIXES
from emofuse.corpus.listing import Entry, Listing


def list_named_files(
    layout: str,
    language: str,
    folders: Iterable[Path],
    name: re.Pattern[str],
    describe: Callable[[re.Match[str]], tuple[str, str, str | None]],
) -> Listing | None:
    """The audio in `folders`, or None if no name fits. `describe` gives speaker, label and transcript."""
    listing = Listing(layout, [], [folder for folder in folders if folder.is_dir()], language=language)
    for path in sorted(path for folder in listing.sources for path in folder.iterdir()):
        if path.suffix.lower() not in AUDIO_SUFFIXES or path.name.startswith("."):
            continue
        if match := name.fullmatch(path.stem):
            speaker, label, transcript = describe(match)
            listing.entries.append(Entry(str(path), path.stem, speaker, label, str(path), transcript))
        else:
            listing.problems.append(f"{path}: this is not a name that {layout} uses. Move the file away.")
    return listing if listing.entries else None
