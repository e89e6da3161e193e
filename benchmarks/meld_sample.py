"""A sample of MELD's clips, and running one recogniser on it through the workflow."""

from one_core import DATA, emofuse

import json
from pathlib import Path

import pandas as pd


def sample(count: int) -> pd.DataFrame:
    corpus = pd.read_csv(DATA / "meld-audio/manifest.csv").sample(count, random_state=0)
    return corpus.assign(path=[str(DATA / "meld-audio" / path) for path in corpus.path])


def decoding_seconds(folder: Path, corpus: pd.DataFrame, recogniser: dict, **settings: object) -> float:
    """From the manifest to the word errors, which are then in `results/meld/word-errors/own.parquet`."""
    folder.mkdir()
    corpus.to_csv(folder / "manifest.csv", index=False)
    study = {"name": "meld", "corpus": {"path": "manifest.csv", "skip_unreadable": True}, "language": "en"}
    (folder / "study.yaml").write_text(json.dumps(study | {"recognisers": {"own": recogniser}} | settings))
    return emofuse("run", "study.yaml", "results/meld/word-errors/own.parquet", "--cores", 1, cwd=folder)[0]


def accuracy(counts: pd.DataFrame) -> float:
    return 100 - 100 * counts[["substitutions", "deletions", "insertions"]].to_numpy().sum() / counts.words.sum()
