from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    snakemake.params.kaldi.programs()
