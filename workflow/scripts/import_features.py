from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.corpus.user_features import read_user_features

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    features = read_user_features(Path(snakemake.params.table["path"]), pd.read_parquet(snakemake.input.labels).id)
    features.reset_index().to_parquet(snakemake.output.features, index=False)
