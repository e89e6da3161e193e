from typing import TYPE_CHECKING

import pandas as pd

from emofuse.acoustic.experiments import describe, ranking_table, run_experiments
from emofuse.acoustic.search import FoldSearch, fixed_features
from emofuse.acoustic.store import read_groups
from emofuse.evaluation.design import Design
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import to_table
from emofuse.jobs import logged
from emofuse.study.systems import NORMALISED

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    fold = design.folds[snakemake.wildcards.fold]
    features = read_groups(snakemake.input.features, design.ids)
    groups = features.columns.get_level_values(0).to_numpy()
    values = features.to_numpy()
    if snakemake.wildcards.system.endswith(NORMALISED):
        values = normalised_by_speaker(values, design.speakers)
    search = FoldSearch(
        fixed_features(values),
        groups,
        design,
        fold,
        snakemake.params.settings,
        snakemake.params.seed,
    )
    recipe = search.chosen()
    to_table(design, {fold.name: search.scores(recipe)}).to_parquet(snakemake.output.scores, index=False)
    pd.DataFrame([{"fold": fold.name} | describe(recipe)]).to_parquet(snakemake.output.choices, index=False)
    ranking_table(search, features.columns).to_parquet(snakemake.output.ranking, index=False)
    for path in snakemake.output.get("experiments", ()):
        run_experiments(search, design).to_parquet(path, index=False)
