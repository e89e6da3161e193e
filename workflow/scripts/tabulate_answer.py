from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.report.answer import answer_table, curves_of
from emofuse.report.tables import write_table
from emofuse.study.names import CHOSEN

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design, sources = Design.read(snakemake.input.labels, snakemake.input.folds), snakemake.params.sources
    words = [pd.read_parquet(path, filters=[("classifier", "==", CHOSEN)]) for path in snakemake.input.words]
    alone, fused = (
        curves_of(design, dict(zip(sources, tables, strict=False)))
        for tables in (words, map(pd.read_parquet, snakemake.input.stacked))
    )
    answer = answer_table(alone, fused, pd.read_parquet(snakemake.input.accuracy), snakemake.params.margin)
    write_table(answer, snakemake.output.answer, snakemake.params.notes)
