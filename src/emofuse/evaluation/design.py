"""The labelled utterances and their folds, as the arrays that classifiers work on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from emofuse.evaluation.folds import FINAL_FOLD, HELD_OUT
from emofuse.study.names import variant_id


@dataclass(frozen=True)
class Fold:
    """Row numbers into a Design."""

    name: str
    training: np.ndarray
    held_out: np.ndarray
    inner: np.ndarray  # the inner fold of each training row

    @property
    def is_final(self) -> bool:
        return self.name == FINAL_FOLD

    @property
    def split(self) -> str:
        return "test" if self.is_final else "dev"

    def inner_splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Masks over the training rows: those to fit on, and those to score."""
        for number in np.unique(self.inner):
            yield self.inner != number, self.inner == number


@dataclass(frozen=True)
class Design:
    ids: pd.Index
    speakers: np.ndarray
    labels: np.ndarray  # indices into `classes`
    classes: list[str]
    folds: dict[str, Fold]
    originals: "Design | None" = None  # where further rows are degraded copies of its own

    @classmethod
    def from_tables(cls, labels: pd.DataFrame, folds: pd.DataFrame) -> Self:
        ids = pd.Index(labels.id)
        codes, classes = pd.factorize(labels.label, sort=True)
        by_name = {}
        for name, fold in folds.assign(row=ids.get_indexer(folds.id)).groupby("fold", sort=False):
            rows, inner = fold.row.to_numpy(), fold.inner.to_numpy()
            held_out = inner == HELD_OUT
            by_name[name] = Fold(name, rows[~held_out], rows[held_out], inner[~held_out])
        return cls(ids, labels.speaker.to_numpy(), codes, list(classes), by_name)

    @classmethod
    def read(cls, labels: str | Path, folds: str | Path) -> Self:
        return cls.from_tables(pd.read_parquet(labels), pd.read_parquet(folds))

    def with_copies(self, count: int) -> "Design":
        """Each copy is a training row wherever its original is, in the same inner fold. None is ever held out."""
        if not count:
            return self
        rows = self.folds[FINAL_FOLD].training
        copied = np.tile(rows, count)
        ids = self.ids.append(
            [pd.Index([variant_id(name, copy + 1) for name in self.ids[rows]]) for copy in range(count)]
        )
        folds = {}
        for name, fold in self.folds.items():
            first_copies = len(self.ids) + pd.Index(rows).get_indexer(fold.training)
            training = np.concatenate([fold.training, *(first_copies + copy * len(rows) for copy in range(count))])
            folds[name] = replace(fold, training=training, inner=np.tile(fold.inner, 1 + count))
        speakers, labels = (np.concatenate([column, column[copied]]) for column in (self.speakers, self.labels))
        return Design(ids, speakers, labels, self.classes, folds, self)

    def aligned(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table's rows for these utterances, joined by id. A missing one is an error."""
        return table.set_index("id").loc[self.ids]
