"""The words of each utterance, as one recogniser gives them at each beam."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.systems.words.ngrams import Tokens


@dataclass(frozen=True)
class WordSource:
    """Every Tokens is in the design's order."""

    by_beam: dict[float, Tokens]
    references: Tokens | None  # to train on, where every utterance has one and they are not the source itself
    errors: pd.DataFrame | None  # word errors: a row for each utterance, a column for each beam

    @classmethod
    def read(
        cls, design: Design, beams: Sequence[float], words: Sequence[str], references: str | None, errors: str | None
    ) -> Self:
        spoken = read_tokens(design, references) if references else None
        by_beam = {beam: read_tokens(design, path) for beam, path in zip(beams, words, strict=True)}
        if not errors:
            return cls(by_beam, spoken, None)
        counted = pd.read_parquet(errors)
        counted["errors"] = counted.substitutions + counted.deletions + counted.insertions
        return cls(by_beam, spoken, counted.pivot(index="id", columns="beam", values="errors").reindex(design.ids))

    def best_beam(self, rows: np.ndarray) -> float:
        """The beam with the fewest errors on `rows`. A tie, as when there are no transcripts, goes to the widest."""
        widest_first = sorted(self.by_beam, reverse=True)
        return widest_first[0] if self.errors is None else float(self.errors.iloc[rows].sum()[widest_first].idxmin())


def read_tokens(design: Design, path: str | Path) -> Tokens:
    """From a file of hypotheses, or of transcripts, whose confidences are all 1."""
    table = design.aligned(pd.read_parquet(path))
    return Tokens.of(table.words, table.confidences) if "words" in table else Tokens.of(map(str.split, table.text))
