from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.fusion_tables import fusion_tables, gain_table
from emofuse.report.tables import write_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design, accuracy = (
        Design.read(snakemake.input.labels, snakemake.input.folds),
        pd.read_parquet(snakemake.input.accuracy),
    )
    tables = fusion_tables(pd.concat(map(pd.read_parquet, snakemake.input.measures), ignore_index=True), accuracy)
    stacked = dict(zip(snakemake.params.sources, map(pd.read_parquet, snakemake.input.stacked), strict=True))
    voice = read_named_systems([snakemake.input.scores], design)[snakemake.params.voice]
    tables["word_gain"] = gain_table(design, stacked, voice, accuracy)
    write_tables(tables, snakemake.output, snakemake.params.notes)
