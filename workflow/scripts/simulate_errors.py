from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.recognition.simulation import simulate
from emofuse.recognition.store import write_hypotheses

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    references = pd.read_parquet(snakemake.input.transcripts)
    hypotheses = simulate(
        references, float(snakemake.wildcards.beam), **snakemake.params.shares, seed=snakemake.params.seed
    )
    write_hypotheses(snakemake.output.hypotheses, map(vars, hypotheses))
