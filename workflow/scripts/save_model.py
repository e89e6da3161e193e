import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.model.saving import Saver
from emofuse.runtime.written import WrittenFiles
from emofuse.study.stages import Stages
from emofuse.study.systems import Systems

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    systems = Systems(Stages(snakemake.params.study, json.loads(Path(snakemake.input.plan).read_bytes())))
    folder = Path(snakemake.output.model).parent
    with WrittenFiles(folder.parent).replacing(folder) as draft:
        saver = Saver(systems, design, dict(snakemake.input.items()), draft)
        saver.save(read_named_systems([snakemake.input.scores], design))
