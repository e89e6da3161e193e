"""Folders in the user's cache, made once however many studies ask at the same time."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from emofuse.runtime.locations import cache_folder

FINISHED = ".finished"


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache folder `name`, filled by `fill` unless an earlier call ran to its end."""
    folder = cache_folder() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / FINISHED).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / FINISHED).touch()
    return folder
