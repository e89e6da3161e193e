from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.recognition.word_errors import word_errors
from emofuse.text.spelling import Spelling

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    references, spelling, by_beam = pd.read_parquet(snakemake.input.transcripts), Spelling(**snakemake.params.text), []
    for beam, path in zip(snakemake.params.beams, snakemake.input.hypotheses, strict=True):
        counts, mistakes = word_errors(references, pd.read_parquet(path), spelling, snakemake.params.unit)
        by_beam.append(counts.assign(beam=float(beam)))
    pd.concat(by_beam).to_parquet(snakemake.output.errors, index=False)
    mistakes.to_parquet(snakemake.output.mistakes, index=False)
