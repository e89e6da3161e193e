import json
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import from_tables, read_systems, write_systems
from emofuse.fusion.systems import headline_systems
from emofuse.jobs import logged
from emofuse.report.tables import write_table
from emofuse.study.stages import CHOSEN

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    subsystems, choices = {}, []
    if snakemake.input.acoustic:
        subsystems["acoustic"] = from_tables(design, map(pd.read_parquet, snakemake.input.acoustic))
        choices.append(pd.DataFrame(json.loads(Path(path).read_bytes()) for path in snakemake.input.acoustic_choices))
    for scores, chosen in zip(snakemake.input.words, snakemake.input.word_choices, strict=True):
        by_beam = pd.read_parquet(chosen)
        widest = by_beam.beam.max()
        subsystems["words"] = read_systems(scores, design, ["classifier", "beam"])[CHOSEN, widest]
        choices.append(by_beam.loc[by_beam.beam == widest, ["fold", "classifier"]])
    systems, fusion_choices = headline_systems(design, subsystems)
    write_systems(snakemake.output.scores, design, [({"system": name}, system) for name, system in systems.items()])
    by_fold = pd.concat([part.set_index("fold") for part in [*choices, fusion_choices]], axis=1)
    write_table(by_fold.reset_index(), snakemake.output.choices, snakemake.params.notes)
