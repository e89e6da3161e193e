from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.acoustic.experiments import describe, ranking_table, run_experiments
from emofuse.acoustic.search import FoldSearch, fixed_features
from emofuse.acoustic.store import read_groups
from emofuse.evaluation.design import Design
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import to_table
from emofuse.jobs import progress
from emofuse.study.systems import NORMALISED

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    features = read_groups(snakemake.input.features, design.ids)
    groups = features.columns.get_level_values(0).to_numpy()
    values = features.to_numpy()
    if snakemake.wildcards.system.endswith(NORMALISED):
        values = normalised_by_speaker(values, design.speakers)
    scores, choices, rankings, experiments = {}, [], [], []
    for name in progress(snakemake.params.folds, "folds"):
        fold, settings = design.folds[name], snakemake.params.settings
        search = FoldSearch(fixed_features(values), groups, design, fold, settings, snakemake.params.seed)
        scores[name] = search.scores(recipe := search.chosen())
        choices.append({"fold": name} | describe(recipe))
        rankings.append(ranking_table(search, features.columns).assign(fold=name))
        experiments += [run_experiments(search, design) for _ in snakemake.output.get("experiments", ())]
        del search  # or two would be in memory at once
    to_table(design, scores).to_parquet(snakemake.output.scores, index=False)
    pd.DataFrame(choices).to_parquet(snakemake.output.choices, index=False)
    pd.concat(rankings).to_parquet(snakemake.output.ranking, index=False)
    for path in snakemake.output.get("experiments", ()):
        pd.concat(experiments).to_parquet(path, index=False)
