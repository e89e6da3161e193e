from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.planning.store import store_corpus

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    store_corpus(snakemake.params.study, Path(snakemake.output.plan).parent, snakemake.params.state)
