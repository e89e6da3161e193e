from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.systems.acoustic.store import write_groups

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_groups(pd.read_parquet(snakemake.input.audio).id, snakemake.input.shards, dict(snakemake.output.items()))
