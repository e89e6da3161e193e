from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.systems.vectors import write_vectors
from emofuse.systems.words.sentences import SentenceEmbedding

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    embedding: SentenceEmbedding = snakemake.params.embedding
    texts = sorted(set(pd.read_parquet(snakemake.input.words).text))
    write_vectors(snakemake.output.embeddings, texts, embedding.embed(texts))
