from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.report.fusion_tables import fusion_tables
from emofuse.report.tables import write_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    measured = pd.concat(map(pd.read_parquet, snakemake.input.measures), ignore_index=True)
    write_tables(
        fusion_tables(measured, pd.read_parquet(snakemake.input.accuracy)),
        snakemake.output,
        snakemake.params.notes,
    )
