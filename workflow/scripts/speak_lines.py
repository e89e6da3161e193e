from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.demo.synthesis import speak_lines

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    speak_lines(snakemake.wildcards.speaker, Path(snakemake.output.lines))
