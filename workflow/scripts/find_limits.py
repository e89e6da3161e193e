from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.runtime.plain import write_state
from emofuse.systems.limits import Limits

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    write_state(
        snakemake.output.limits, Limits.of_training(snakemake.params.profiling, snakemake.input.features, design)
    )
