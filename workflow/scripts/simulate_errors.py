from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.recognition.simulation import simulate
from emofuse.recognition.store import write_hypotheses
from emofuse.text.spelling import Spelling

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    references, folds = map(pd.read_parquet, (snakemake.input.transcripts, snakemake.input.folds))
    accuracy, settings = float(snakemake.wildcards.beam), snakemake.params
    hypotheses = simulate(references, folds, accuracy, **settings.shares, seed=settings.seed)
    write_hypotheses(snakemake.output.hypotheses, hypotheses, Spelling(**settings.text))
