from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.acoustic.experiments import recipe_of
from emofuse.acoustic.store import read_groups
from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import write_systems
from emofuse.fusion.early import fuse_early
from emofuse.linguistic.classifiers import ngram_classifier
from emofuse.linguistic.sources import read_tokens

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design, settings = Design.read(snakemake.input.labels, snakemake.input.folds), snakemake.params.settings
    features, tokens = read_groups(snakemake.input.features, design.ids), read_tokens(design, snakemake.input.words)
    recipes = {row.fold: recipe_of(row, settings) for _, row in pd.read_parquet(snakemake.input.choices).iterrows()}
    salience = ngram_classifier("salience", snakemake.params.words)
    systems = fuse_early(design, features, recipes, tokens, salience, settings, snakemake.params.seed)
    write_systems(snakemake.output.scores, design, [({"system": name}, system) for name, system in systems.items()])
