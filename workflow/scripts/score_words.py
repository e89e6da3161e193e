from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.recognisers.word_errors import word_errors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    references, spelling, by_beam = pd.read_parquet(snakemake.input.transcripts), snakemake.params.spelling, []
    for beam, path in zip(snakemake.params.beams, snakemake.input.hypotheses, strict=True):
        counts, mistakes = word_errors(references, pd.read_parquet(path), spelling, snakemake.params.unit)
        by_beam.append(counts.assign(beam=beam))
    pd.concat(by_beam).to_parquet(snakemake.output.errors, index=False)
    mistakes.to_parquet(snakemake.output.mistakes, index=False)
