from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.recognition.word_errors import error_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    references = pd.read_parquet(snakemake.input.transcripts)
    errors = [
        error_table(references, pd.read_parquet(path), snakemake.params.unit).assign(beam=float(beam))
        for beam, path in zip(snakemake.params.beams, snakemake.input.hypotheses, strict=True)
    ]
    pd.concat(errors).to_parquet(snakemake.output.errors, index=False)
