import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    for name, built in snakemake.input.items():
        target = Path(snakemake.params.folder) / name
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(built, target, ignore=shutil.ignore_patterns(".snakemake*"))
