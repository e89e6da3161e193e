from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_by_folder, read_systems, write_systems
from emofuse.report.tables import write_table
from emofuse.runtime.plain import write_state
from emofuse.study.names import CHOSEN
from emofuse.systems.findings import read_findings
from emofuse.systems.fusion.headline import headline_systems

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    subsystems, files = read_by_folder(snakemake.input.voice, design), snakemake.input
    choices = {
        name: read_findings([path for path in files.findings if Path(path).parent.name == name], "choices")
        for name in subsystems
    }
    for name, words, chosen in zip(snakemake.params.word_systems, files.words, files.word_choices, strict=True):
        by_beam = pd.read_parquet(chosen)
        subsystems[name] = read_systems([words], design, ["classifier", "beam"])[CHOSEN, by_beam.beam.max()]
        choices[name] = by_beam.loc[by_beam.beam == by_beam.beam.max(), ["fold", "classifier", "training"]]
    headline = headline_systems(design, subsystems, snakemake.params.lineup, snakemake.params.target)
    write_systems(
        snakemake.output.scores, design, [({"system": name}, each) for name, each in headline.systems.items()]
    )
    write_state(snakemake.output.decider, headline.decider)
    made = {name: table for name, table in (choices | headline.choices).items() if len(table.columns) > 1}
    write_table(
        pd.concat(made, names=["system"]).reset_index("system"), snakemake.output.choices, snakemake.params.notes
    )
