"""Finding the corpus that a study names, and the reader that fits it."""

from pathlib import Path
from typing import Any

from emofuse.corpus.emodb import read_emodb
from emofuse.corpus.listing import Listing
from emofuse.corpus.manifest import read_manifest
from emofuse.corpus.ravdess import read_ravdess
from emofuse.download import fetch_archive
from emofuse.errors import InputError

FOLDER_READERS = {"EmoDB": read_emodb, "RAVDESS": read_ravdess}
MANIFEST_NAME = "manifest.csv"


def list_corpus(settings: dict[str, Any]) -> Listing:
    """Read what the study's `corpus` section points at. In a folder, a manifest comes first."""
    path = Path(settings["path"]) if "path" in settings else _downloaded(settings["download"])
    if not path.exists():
        raise InputError(f"{path}: the corpus is not there. `corpus.path` is relative to the study file.")
    if not path.is_dir():
        return read_manifest(path, settings["columns"])
    if (path / MANIFEST_NAME).exists():
        return read_manifest(path / MANIFEST_NAME, settings["columns"])
    for reader in FOLDER_READERS.values():
        if listing := reader(path):
            listing.sources.append(path)
            return listing
    raise InputError(
        f"{path}: this folder has no {MANIFEST_NAME}, and none of the layouts {', '.join(FOLDER_READERS)}."
    )


def _downloaded(download: dict[str, str]) -> Path:
    advice = "Run again to retry, or unpack the corpus yourself and give its folder as `corpus.path`."
    return fetch_archive(download["url"], download["checksum"].lower(), advice) / download["folder"]
