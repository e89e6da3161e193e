import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.acoustic.experiments import describe, ranking_table, run_experiments
from emofuse.acoustic.search import FoldSearch, fixed_features
from emofuse.acoustic.store import read_groups
from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import to_table
from emofuse.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    fold = design.folds[snakemake.wildcards.fold]
    features = read_groups(snakemake.input.features, design.ids)
    groups = features.columns.get_level_values(0).to_numpy()
    search = FoldSearch(
        fixed_features(features.to_numpy()),
        groups,
        design,
        fold,
        snakemake.params.settings,
        snakemake.params.seed,
    )
    recipe = search.chosen()
    to_table(design, {fold.name: search.scores(recipe)}).to_parquet(snakemake.output.scores, index=False)
    Path(snakemake.output.choice).write_text(json.dumps({"fold": fold.name} | describe(recipe)))
    ranking_table(search, features.columns).to_parquet(snakemake.output.ranking, index=False)
    for path in snakemake.output.experiments:
        run_experiments(search, design).to_parquet(path, index=False)
