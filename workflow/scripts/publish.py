import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.report.publish import publish
from emofuse.study.stages import Stages

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    stages = Stages(snakemake.params.study, json.loads(Path(snakemake.input.plan).read_bytes()))
    tables, figures = ([Path(path) for path in files] for files in (snakemake.input.tables, snakemake.input.figures))
    publish(stages, tables, figures, Path(snakemake.output.page).parent)
