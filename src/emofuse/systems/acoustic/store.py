"""The acoustic features as tables for the user, one for each group."""

from collections.abc import Mapping, Sequence

import pandas as pd

from emofuse.systems.acoustic.extractor import grouped_columns
from emofuse.systems.vectors import vectors_of


def write_groups(ids: pd.Series, shards: Sequence[str], paths: Mapping[str, str]) -> None:
    """Each has `id` and a column for each feature."""
    columns = pd.MultiIndex.from_tuples(grouped_columns())
    features = pd.DataFrame(vectors_of(ids, shards), pd.Index(ids, name="id"), columns, copy=False)
    for group, path in paths.items():
        # Measurements never repeat, so there is nothing to compress.
        features[group].reset_index().to_parquet(path, index=False, use_dictionary=False, compression=None)
