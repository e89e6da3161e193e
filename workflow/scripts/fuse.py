from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import from_tables, read_systems, tables_by_system, write_systems
from emofuse.fusion.systems import headline_systems
from emofuse.report.tables import write_table
from emofuse.study.stages import CHOSEN

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    subsystems = {name: from_tables(design, [table]) for name, table in tables_by_system(snakemake.input.voice).items()}
    choices = tables_by_system(snakemake.input.voice_choices)
    for scores, chosen in zip(snakemake.input.words, snakemake.input.word_choices, strict=True):
        by_beam = pd.read_parquet(chosen)
        subsystems["words"] = read_systems([scores], design, ["classifier", "beam"])[CHOSEN, by_beam.beam.max()]
        choices["words"] = by_beam.loc[by_beam.beam == by_beam.beam.max(), ["fold", "classifier"]]
    systems, weights = headline_systems(design, subsystems, snakemake.params.fusions, snakemake.params.final)
    write_systems(snakemake.output.scores, design, [({"system": name}, system) for name, system in systems.items()])
    every = pd.concat(choices | weights, names=["system"]).reset_index("system")
    every.to_parquet(snakemake.output.chosen, index=False)
    write_table(every, snakemake.output.choices, snakemake.params.notes)
