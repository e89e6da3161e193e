from typing import TYPE_CHECKING

from emofuse.acoustic.store import write_groups
from emofuse.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_groups(snakemake.input.shards, dict(snakemake.output.items()))
