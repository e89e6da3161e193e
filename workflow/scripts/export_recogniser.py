from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.model.saving import copy_model
from emofuse.runtime.written import WrittenFiles

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    folder = Path(snakemake.output.model).parents[1]
    with WrittenFiles(folder.parents[1]).replacing(folder) as draft:
        copy_model(Path(snakemake.input.model[0]), draft)
