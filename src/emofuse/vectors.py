"""A file of vectors by id, such as one shard's features or embeddings."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np


def write_vectors(path: str | Path, ids: list[str], vectors: np.ndarray) -> None:
    np.savez(path, ids=np.array(ids), features=vectors.astype(np.float32))


def read_vectors(paths: Iterable[str | Path]) -> tuple[np.ndarray, np.ndarray]:
    """The ids and the vectors of all of the files."""
    ids, vectors = [], []
    for path in paths:
        with np.load(path) as stored:
            ids.append(stored["ids"])
            vectors.append(stored["features"])
    return np.concatenate(ids), np.concatenate(vectors)
