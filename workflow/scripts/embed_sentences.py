from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.embeddings.sentences import SentenceEncoder
from emofuse.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    texts = sorted(set(pd.read_parquet(snakemake.input.words[0]).text))
    write_vectors(
        snakemake.output.embeddings,
        texts,
        SentenceEncoder(Path(snakemake.params.folder), **snakemake.params.encoding).embed(texts),
    )
