from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.recognisers.pilot import BeamChoice
from emofuse.report.tables import write_table
from emofuse.report.word_tables import pilot_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    choices = {Path(path).stem: BeamChoice.read(path) for path in snakemake.input.choices}
    write_table(pilot_table(choices), snakemake.output.pilots, snakemake.params.notes)
