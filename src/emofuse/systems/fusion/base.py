"""What each kind of late fusion provides. Its dataclass's fields are what it has fitted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from emofuse.evaluation.scores import Scores
from emofuse.runtime.kinds import Kind
from emofuse.systems.registry import FUSIONS


class Fusion(Kind, ABC):
    registry, part = FUSIONS, "fusion"

    @classmethod
    @abstractmethod
    def fit(cls, inner: Sequence[Scores], labels: np.ndarray) -> Self:
        """From each subsystem's inner scores."""

    @abstractmethod
    def scores(self, systems: Sequence[Scores]) -> Scores: ...

    @abstractmethod
    def choices(self, parts: Sequence[str]) -> dict[str, float]:
        """A row of `choices.csv`, given its subsystems' names."""
