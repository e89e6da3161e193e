from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import write_systems
from emofuse.systems.findings import read_findings
from emofuse.systems.fitting import read_features, training_rows
from emofuse.systems.fusion.early import fuse_early
from emofuse.systems.words.sources import read_tokens

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    acoustic, choices = snakemake.params.system, read_findings(snakemake.input.findings, "choices on originals")
    features, tokens = (
        read_features(acoustic, snakemake.input.features, design, training_rows(design, 0)),
        read_tokens(design, snakemake.input.words),
    )
    systems = fuse_early(design, features, acoustic.classifier, choices, tokens, snakemake.params.salience)
    write_systems(snakemake.output.scores, design, [({"system": name}, system) for name, system in systems.items()])
