from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.fusion.early import GROUP
from emofuse.report.acoustic_tables import acoustic_tables
from emofuse.report.tables import write_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    decisions = pd.concat(map(pd.read_parquet, snakemake.input.experiments), ignore_index=True)
    linguistic = read_named_systems(snakemake.input.early, design)[GROUP] if snakemake.input.early else None
    tables = acoustic_tables(design, decisions, linguistic)
    write_tables(tables, snakemake.output, snakemake.params.notes)
