from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import from_tables, read_named_systems, read_systems
from emofuse.systems.fusion.comparison import compare_fusions

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    voice = from_tables(design, map(pd.read_parquet, snakemake.input.acoustic))
    words = read_systems([snakemake.input.words], design, ["classifier", "beam"])
    early = read_named_systems(snakemake.input.early, design)["early"] if snakemake.input.early else None
    measures = compare_fusions(design, voice, words, early, snakemake.params.seed)
    measures.assign(recogniser=snakemake.wildcards.source).to_parquet(snakemake.output.measures, index=False)
