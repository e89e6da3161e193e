import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.report.figures import Figures
from emofuse.report.tables import read_table
from emofuse.runtime.written import WrittenFiles

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    figures = Figures({Path(path).stem: read_table(path) for path in snakemake.input.tables}, snakemake.params.unit)
    results = Path(snakemake.output.drawn).parents[1]
    with WrittenFiles(results).replacing(results / "figures") as draft:
        figures.save(snakemake.params.figures, snakemake.params.notes.study, draft)
        shutil.copytree(draft, snakemake.output.drawn, ignore=shutil.ignore_patterns("*.pdf"))
