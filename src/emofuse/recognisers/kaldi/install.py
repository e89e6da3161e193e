"""Finding Kaldi's programs, or installing them into the user's cache with no conda on the machine."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import yaml

from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import digest, file_digest
from emofuse.runtime.errors import InputError
from emofuse.runtime.located import LocalFile
from emofuse.runtime.locations import PROJECT, cache_folder

ENVIRONMENT = PROJECT / "envs/kaldi.yaml"


@dataclass(frozen=True)
class Kaldi(LocalFile):
    """Its path is the user's own install, or else the conda environment to install."""

    @classmethod
    def of(cls, own_folder: str | None) -> Self:
        return cls(digest(own_folder), own_folder) if own_folder else cls(file_digest(ENVIRONMENT), str(ENVIRONMENT))

    def programs(self) -> Path:
        if self.path is None and (on_path := shutil.which("gmm-latgen-faster")):
            return Path(on_path).parent
        return _installed() if self.path in (None, str(ENVIRONMENT)) else self.location


def _installed() -> Path:
    wanted = yaml.safe_load(ENVIRONMENT.read_bytes())

    def install(prefix: Path) -> None:
        import asyncio

        import rattler

        gateway, platform = rattler.Gateway(cache_dir=cache_folder() / "conda-index"), rattler.VirtualPackage.detect()
        packages = asyncio.run(
            rattler.solve(wanted["channels"], wanted["dependencies"], gateway=gateway, virtual_packages=platform)
        )
        asyncio.run(rattler.install(packages, prefix, cache_dir=cache_folder() / "conda-packages", show_progress=False))

    try:
        return cached_folder(f"kaldi/{digest(wanted)}", install) / "bin"
    except Exception as error:  # rattler's errors share no base class
        raise InputError(
            f"Could not install Kaldi from {', '.join(wanted['channels'])}: {error}\n"
            "Check the network, or name an existing install with `kaldi: FOLDER` in the study."
        ) from error
