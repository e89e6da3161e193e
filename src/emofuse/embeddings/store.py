"""Reading cached embeddings."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd


def read_embeddings(paths: Iterable[str | Path]) -> tuple[pd.Index, np.ndarray]:
    """The ids, or for sentences the texts, and their vectors."""
    parts = [dict(np.load(path)) for path in paths]
    ids = pd.Index(np.concatenate([part["ids"] for part in parts]))
    return ids[~ids.duplicated()], np.concatenate([part["features"] for part in parts])[~ids.duplicated()]


def embeddings_of(wanted: Iterable[str], ids: pd.Index, vectors: np.ndarray) -> np.ndarray:
    return vectors[pd.Series(np.arange(len(ids)), ids).loc[list(wanted)].to_numpy()]
