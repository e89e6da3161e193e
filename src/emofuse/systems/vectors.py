"""A file of vectors by id, such as one shard's features or embeddings."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np


def write_vectors(
    path: str | Path, ids: Sequence[str], vectors: Iterable[np.ndarray], qualities: Sequence[tuple] = ()
) -> None:
    """`qualities` are those of the audio, and are read once the vectors have been."""
    features = np.array(list(vectors), np.float32)
    np.savez(path, ids=np.array(ids), features=features, qualities=np.array(qualities, np.float32))


def vectors_of(wanted: Iterable[str], paths: Iterable[str | Path], what: str = "features") -> np.ndarray:
    """A row for each of the `wanted` ids, which may repeat. One file at a time is in memory beside the result."""
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(wanted):
        rows.setdefault(name, []).append(row)
    count, vectors = sum(map(len, rows.values())), None
    for path in paths:
        with np.load(path) as stored:
            ids, features = stored["ids"].tolist(), stored[what]
        if vectors is None:
            vectors = np.empty((count, *features.shape[1:]), np.float32)
        for name, vector in zip(ids, features, strict=True):
            vectors[rows.pop(name, [])] = vector
    if rows or vectors is None:
        raise KeyError(f"No vector is stored for {next(iter(rows), 'anything')}.")
    return vectors
