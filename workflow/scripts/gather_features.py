from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.acoustic.store import write_groups

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_groups(snakemake.input.shards, dict(snakemake.output.items()))
