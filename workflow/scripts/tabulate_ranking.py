from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.report.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    ranking = pd.read_parquet(snakemake.input.ranking).set_index("fold").loc[FINAL_FOLD].reset_index(drop=True)
    write_table(ranking, snakemake.output.feature_ranking, snakemake.params.notes)
