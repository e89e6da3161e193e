from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.model.pretrained import carry

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    folder = Path(snakemake.output.folder)
    carry(Path(snakemake.input.model[0]), folder.parent, folder.name)
