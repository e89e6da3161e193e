"""Feature files, one for each group."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from emofuse.acoustic.features.catalogue import feature_groups
from emofuse.vectors import read_vectors


def write_groups(shards: Iterable[str | Path], paths: Mapping[str, str | Path]) -> None:
    """Gather the shards into a table for each group, with `id` and a column for each feature."""
    groups = pd.Series(feature_groups())
    ids, vectors = read_vectors(shards)
    features = pd.DataFrame(vectors, pd.Index(ids, name="id"), groups.index, copy=False).sort_index()
    for group, path in paths.items():
        table = features[groups.index[groups == group]].reset_index()
        table.to_parquet(path, index=False, use_dictionary=False, compression=None)  # measurements never repeat


def read_groups(paths: Iterable[str | Path], ids: pd.Index) -> pd.DataFrame:
    """The features of `ids`, under two levels of heading: the group, which is the file's name, and the feature."""
    return pd.concat({Path(path).stem: pd.read_parquet(path).set_index("id").loc[ids] for path in paths}, axis=1)
