"""Installing Kaldi's programs into the user's cache, with no conda on the machine."""

import asyncio
from pathlib import Path

import rattler
import yaml

from emofuse.cache import cached_folder
from emofuse.digests import digest
from emofuse.errors import InputError
from emofuse.locations import cache_folder


def install_kaldi(environment: Path) -> Path:
    """The folder of programs for a conda environment file, installed unless it already is."""
    wanted = yaml.safe_load(environment.read_bytes())

    async def install(prefix: Path) -> None:
        packages = await rattler.solve(
            wanted["channels"],
            wanted["dependencies"],
            gateway=rattler.Gateway(cache_dir=cache_folder() / "conda-index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=cache_folder() / "conda-packages", show_progress=False)

    try:
        return cached_folder(f"kaldi/{digest(wanted)}", lambda prefix: asyncio.run(install(prefix))) / "bin"
    except Exception as error:  # rattler's errors share no base class
        raise InputError(
            f"Could not install Kaldi from {', '.join(wanted['channels'])}: {error}\n"
            "Check the network, or name an existing install with `kaldi: FOLDER` in the study."
        ) from error
