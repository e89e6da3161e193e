from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.model.saving import save_model
from emofuse.runtime.plain import read_state
from emofuse.runtime.written import WrittenFiles
from emofuse.systems.limits import Limits

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    plan, folder = snakemake.params.plan, Path(snakemake.output.model).parent
    states = dict(zip(plan.lineup.final_parts, snakemake.input.states, strict=True))
    limits = next((read_state(path, Limits) for path in snakemake.input.limits), None)
    with WrittenFiles(folder.parent).replacing(folder) as draft:
        save_model(plan, states, snakemake.input.decider, limits, draft)
