from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.report.system_tables import folds_table
from emofuse.report.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    folds = folds_table(pd.read_parquet(snakemake.input.folds), pd.read_parquet(snakemake.input.labels))
    write_table(folds, snakemake.output.folds, snakemake.params.notes)
