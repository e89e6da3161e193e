"""Zip archives from the web, checked and unpacked into the user's cache."""

import zipfile
from pathlib import Path

from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import digest
from emofuse.runtime.errors import InputError


def fetch_archive(url: str, checksum: str, advice: str) -> Path:
    """The folder that holds the archive's files. `advice` says how to do without the download."""

    def fill(folder: Path) -> None:
        import pooch  # slow to import, and needed only once

        try:
            archive = Path(pooch.retrieve(url, checksum, "archive.zip", folder, progressbar=True))
            with zipfile.ZipFile(archive) as files:
                files.extractall(folder)
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            raise InputError(f"Could not download {url}\n{error}\n{advice}") from error
        archive.unlink()

    return cached_folder(f"downloads/{digest([url, checksum])}", fill)
