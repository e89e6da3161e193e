from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from emofuse.acoustic.store import write_shard_features
from emofuse.embeddings.sentences import SentenceEncoder
from emofuse.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    texts = sorted(set(pd.read_parquet(snakemake.input.words[0]).text))
    write_shard_features(
        snakemake.output.embeddings, texts, SentenceEncoder(Path(snakemake.params.folder)).embed(texts)
    )
