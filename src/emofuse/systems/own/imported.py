"""Class scores that were made elsewhere."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from emofuse.corpus.feature_tables import number_in
from emofuse.corpus.names import spelling_key
from emofuse.corpus.table import Table, heading_key
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.folds import FINAL_FOLD, HELD_OUT
from emofuse.evaluation.scores import Scores, margin
from emofuse.runtime.errors import InputError, listing, raise_problems
from emofuse.runtime.located import LocalFile
from emofuse.runtime.needs import Needs, Workload
from emofuse.study.settings import Section
from emofuse.systems.base import Classifier, Features, Fit, Fitted

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

ANY_FOLD = ""


@dataclass(frozen=True)
class ImportedScores(Classifier):
    """Its system has no extractor, so an utterance's one feature is its row in the design."""

    kind = "imported"

    file: LocalFile
    encoding: str | None
    classes: tuple[str, ...]
    nested: bool  # whether each fold has scores of its training rows too

    @classmethod
    def plan(cls, settings: Section, context: "PlanningContext") -> Self:
        path, encoding, folds = Path(settings["scores"]), context.study.corpus.encoding, context.folds
        classes = tuple(sorted(context.corpus.labels.label.unique()))
        scores = _read(path, encoding, classes)
        given = scores.index.to_frame(index=False)
        given = given[~given.id.isin(context.corpus.skipped.id)]
        nested = bool(given.id.duplicated().any())
        wanted = (folds if nested else folds[folds.inner == HELD_OUT])[["fold", "id"]]
        keys = ["id"] if (given.fold == ANY_FOLD).all() else ["fold", "id"]
        found = wanted[keys].merge(given[keys], how="outer", indicator="side")
        advice = {"left_only": "have no row", "right_only": "are not in this study"}
        raise_problems(
            [
                f"{path}: {len(rows)} {advice[side]}: {listing(rows[keys].agg(' '.join, axis=1))}. "
                "`tables/folds.csv` has each fold's utterances."
                for side, rows in found.groupby("side", observed=True)
                if side in advice
            ]
        )
        return cls(LocalFile.at(path), encoding, classes, nested)

    def fit(self, features: Features, design: Design, fold: Fold) -> Fit:
        scores = self._scores.loc[fold.name] if self.nested else self._scores.droplevel("fold")
        fitted = LookedUpScores(scores.reindex(design.ids).to_numpy())
        return Fit(fitted, fitted.scores(Features(fold.training[:, None])), {})

    def needs(self, workload: Workload) -> Needs:
        return Needs(300 + 10 * workload.rows, 0.1 + 0.02 * workload.rows)

    @property
    def why_unsaved(self) -> str:
        return "its scores were made elsewhere"

    @property
    def note(self) -> str | None:
        if self.nested:
            return None
        return (
            "Imported scores of the training rows may come from models that heard the held-out speakers, "
            "which would flatter confidences and fusion."
        )

    @cached_property
    def _scores(self) -> pd.DataFrame:
        return _read(self.file.location, self.encoding, self.classes)


@dataclass(frozen=True)
class LookedUpScores(Fitted):
    kind = "imported"

    by_row: np.ndarray

    def scores(self, features: Features) -> Scores:
        by_class = self.by_row[features.values[:, 0]]
        return Scores(by_class, margin(by_class))


def _read(path: Path, encoding: str | None, classes: tuple[str, ...]) -> pd.DataFrame:
    """A column for each class, by fold and id. Of two classes, one may be left out."""
    table = Table(path, ["id"], encoding)
    headings = {name: [heading_key(start + name) for start in ("score_", "p_", "")] for name in classes}
    keys = {name: next(filter(table.keys.__contains__, own), None) for name, own in headings.items()}
    if list(keys.values()).count(None) > (len(classes) == 2):
        wanted = listing(f"score_{name}" for name, key in keys.items() if not key)
        raise InputError(f"{path}, line {table.header_line}: no column named {wanted}.")
    rows = {}
    for place, row in table.rows():
        scored = spelling_key(row.get("fold", ANY_FOLD)), row["id"]
        if scored in rows:
            table.problems.append(
                f"{place}: '{row['id']}' has a row already. Give each row its `fold`, such as 1 or {FINAL_FOLD}."
            )
        try:
            rows[scored] = [number_in(row[key], table.separator) for key in keys.values() if key]
            if np.isnan(rows[scored]).any():
                raise ValueError("a score is missing or not finite")
        except ValueError as error:
            table.problems.append(f"{place}: {error}.")
    raise_problems(table.problems or ([] if rows else [f"{path}: there are no scores."]))
    index = pd.MultiIndex.from_tuples(rows, names=["fold", "id"])
    scores = pd.DataFrame(list(rows.values()), index, [name for name in classes if keys[name]])
    for name in (name for name in classes if not keys[name]):
        other = scores.iloc[:, 0]
        scores[name] = 1 - other if other.between(0, 1).all() else -other
    return scores[list(classes)]
