from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.corpus.user_features import read_user_features

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    table, ids = snakemake.params.table, pd.read_parquet(snakemake.input.labels).id
    features = read_user_features(Path(table["path"]), ids, table["encoding"]).drop(columns=table["dropped"]).loc[ids]
    features.reset_index().to_parquet(snakemake.output.features, index=False)
