from typing import TYPE_CHECKING

import pandas as pd

from emofuse.jobs import logged
from emofuse.report.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_table(pd.read_parquet(snakemake.input.ranking), snakemake.output.feature_ranking, snakemake.params.notes)
