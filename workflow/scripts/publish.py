from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.report.publish import publish

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    publish(snakemake.params.plan, list(map(Path, snakemake.input.tables)), Path(snakemake.output.page).parent)
