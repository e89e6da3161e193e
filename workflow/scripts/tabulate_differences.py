from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.claims import differences_table, word_counts
from emofuse.report.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    systems = read_named_systems([snakemake.input.scores], design)
    decisions = dict(zip(snakemake.params.sources, map(pd.read_parquet, snakemake.input.decisions), strict=True))
    differences = differences_table(design, systems, snakemake.params.lineup, word_counts(design, decisions))
    write_table(differences, snakemake.output.differences, snakemake.params.notes)
