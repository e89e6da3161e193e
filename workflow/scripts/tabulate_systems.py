from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.detection import operating_points
from emofuse.report.system_tables import corpus_table, published_table, system_tables
from emofuse.report.tables import write_tables

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    systems = read_named_systems([snakemake.input.scores], design)
    tables = system_tables(design, systems, pd.read_parquet(snakemake.input.details))
    tables["corpus"] = corpus_table(pd.read_parquet(snakemake.input.labels), pd.read_parquet(snakemake.input.audio))
    tables["skipped"] = pd.read_parquet(snakemake.input.skipped)
    tables["operating_points"] = operating_points(design, systems["final"], snakemake.params.target)
    if snakemake.params.published:
        tables["published"] = published_table(tables["scores"], snakemake.params.published)
    write_tables(tables, snakemake.output, snakemake.params.notes)
