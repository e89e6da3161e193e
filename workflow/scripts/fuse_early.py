from typing import TYPE_CHECKING

from emofuse.acoustic.store import read_groups
from emofuse.evaluation.design import Design
from emofuse.fusion.comparison import measure_system
from emofuse.fusion.early import GROUP, fuse_early, linguistic_names
from emofuse.jobs import logged
from emofuse.linguistic.classifiers import ngram_classifier
from emofuse.linguistic.sources import read_tokens

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    features, tokens = (
        read_groups(snakemake.input.features, design.ids),
        read_tokens(design, snakemake.input.words),
    )
    salience = ngram_classifier("salience", snakemake.params.words)
    fused, alone = fuse_early(design, features, tokens, salience, snakemake.params.settings, snakemake.params.seed)
    names = {
        "recogniser": snakemake.wildcards.source,
        "beam": float(snakemake.params.beam),
        "classifier": "salience",
    }
    measure_system(design, fused, **names, method="early").to_parquet(snakemake.output.measures, index=False)
    group = measure_system(design, alone, group=GROUP, features=len(linguistic_names(len(design.classes))))
    group.drop(columns="nce").to_parquet(snakemake.output.group, index=False)
