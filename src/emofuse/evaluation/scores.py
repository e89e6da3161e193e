"""The one form in which every subsystem hands over its class scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design


@dataclass(frozen=True)
class Scores:
    by_class: np.ndarray  # a row for each utterance; the highest score is the decision
    confidence: np.ndarray  # on the subsystem's own scale

    @property
    def predicted(self) -> np.ndarray:
        return self.by_class.argmax(axis=1)

    @property
    def has_say(self) -> np.ndarray:
        """False where the subsystem had nothing to go by, as with no known word."""
        return self.confidence > 0

    def of_rows(self, rows: np.ndarray | slice) -> "Scores":
        return Scores(self.by_class[rows], self.confidence[rows])


@dataclass(frozen=True)
class FoldScores:
    held_out: Scores
    inner: Scores  # for the training rows, each from a model that was fitted without its inner fold


SystemScores = dict[str, FoldScores]  # by the fold's name


def margin(by_class: np.ndarray) -> np.ndarray:
    """How far the best class is ahead of the next."""
    ordered = np.sort(by_class, axis=1)
    return ordered[:, -1] - ordered[:, -2]


def to_table(design: Design, system: SystemScores) -> pd.DataFrame:
    """Columns: fold, inner, id, confidence, and score0 onwards for the classes in sorted order."""
    parts = []
    for name, scores in system.items():
        fold = design.folds[name]
        for inner, rows, part in (
            (False, fold.held_out, scores.held_out),
            (True, fold.training, scores.inner),
        ):
            by_class = {f"score{index}": column for index, column in enumerate(part.by_class.T)}
            columns = {"fold": name, "inner": inner, "id": design.ids[rows], "confidence": part.confidence}
            parts.append(pd.DataFrame(columns | by_class))
    return pd.concat(parts, ignore_index=True)


def from_tables(design: Design, tables: Iterable[pd.DataFrame]) -> SystemScores:
    table = pd.concat(tables)
    columns = [f"score{index}" for index in range(len(design.classes))]
    system = {}
    for name, of_fold in table.set_index("id").groupby("fold", sort=False):
        fold = design.folds[name]
        parts = (of_fold.loc[design.ids[rows]] for rows in (fold.held_out, fold.training))
        system[name] = FoldScores(*(Scores(part[columns].to_numpy(), part.confidence.to_numpy()) for part in parts))
    return system


def write_systems(path: str | Path, design: Design, systems: Iterable[tuple[dict[str, Any], SystemScores]]) -> None:
    """Several systems in one file, each marked by the columns that name it."""
    pd.concat([to_table(design, system).assign(**names) for names, system in systems]).to_parquet(path, index=False)


def read_named_systems(paths: Iterable[str | Path], design: Design) -> dict[str, SystemScores]:
    return {name: system for (name,), system in read_systems(paths, design, ["system"]).items()}


def read_systems(paths: Iterable[str | Path], design: Design, keys: list[str]) -> dict[tuple[Any, ...], SystemScores]:
    table = pd.concat(map(pd.read_parquet, paths))
    return {names: from_tables(design, [part]) for names, part in table.groupby(keys, sort=False)}


def read_by_folder(paths: Iterable[str | Path], design: Design) -> dict[str, SystemScores]:
    """Each system's files are in a folder of its name."""
    tables: dict[str, list[pd.DataFrame]] = {}
    for path in map(Path, paths):
        tables.setdefault(path.parent.name, []).append(pd.read_parquet(path))
    return {name: from_tables(design, own) for name, own in tables.items()}
