from typing import TYPE_CHECKING

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_systems
from emofuse.jobs import logged
from emofuse.report.system_tables import corpus_table, system_tables
from emofuse.report.tables import write_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    systems = {name: system for (name,), system in read_systems(snakemake.input.scores, design, ["system"]).items()}
    tables = system_tables(design, systems, pd.read_parquet(snakemake.input.details))
    tables["corpus"] = corpus_table(pd.read_parquet(snakemake.input.labels), pd.read_parquet(snakemake.input.audio))
    tables["skipped"] = pd.read_parquet(snakemake.input.skipped)
    write_tables(tables, snakemake.output, snakemake.params.notes)
