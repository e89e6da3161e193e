"""Reading cached embeddings."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.vectors import read_vectors


def read_embeddings(paths: Iterable[str | Path]) -> tuple[pd.Index, np.ndarray]:
    """The ids, or for sentences the texts, and their vectors."""
    ids, vectors = read_vectors(paths)
    first = ~pd.Index(ids).duplicated()
    return pd.Index(ids[first]), vectors[first]


def embeddings_of(wanted: Iterable[str], ids: pd.Index, vectors: np.ndarray) -> np.ndarray:
    return vectors[pd.Series(np.arange(len(ids)), ids).loc[list(wanted)].to_numpy()]
