from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.report.figures import Figures
from emofuse.report.style import save_figure
from emofuse.report.tables import SIMULATION_NOTE, read_table
from emofuse.study.stages import SIMULATED

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
    sheet = Figures(tables, snakemake.params.unit).draw(snakemake.wildcards.figure)
    notes = [*snakemake.params.notes, *[SIMULATION_NOTE] * (SIMULATED in sheet.recognisers)]
    save_figure(sheet.figure, sheet.title, notes, snakemake.output)
