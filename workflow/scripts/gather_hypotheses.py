from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.store import gather_decoded
from emofuse.text.spelling import Spelling

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    gather_decoded(
        snakemake.input.decoded, Spelling(**snakemake.params.text), snakemake.output.hypotheses, snakemake.output.cost
    )
