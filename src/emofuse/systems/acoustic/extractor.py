"""The acoustic features as an extractor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from emofuse.audio.clips import Utterance
from emofuse.study.settings import FeatureSettings, Section
from emofuse.systems.acoustic.catalogue import GROUPS, feature_groups
from emofuse.systems.base import Extractor

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True)
class AcousticFeatures(Extractor):
    kind = "acoustic"

    settings: FeatureSettings

    @classmethod
    def plan(cls, settings: Section, context: "PlanningContext") -> Self:
        return cls(replace(context.study.acoustic.features, band=context.band))

    def extract(self, utterances: Iterable[Utterance]) -> Iterator[np.ndarray]:
        from emofuse.systems.acoustic.extract import feature_vector

        return (feature_vector(each.samples, each.rate, self.settings)[_BY_GROUP] for each in utterances)

    @property
    def size(self) -> int:
        return len(_BY_GROUP)

    def columns(self) -> list[tuple[str, str]]:
        return grouped_columns()

    def of_voice_alone(self) -> np.ndarray:
        """Noise fills the unvoiced frames as it does the silent ones."""
        return np.array([name.split(".")[-1] not in ("unvoiced", "silent") for _, name in self.columns()])


def grouped_columns() -> list[tuple[str, str]]:
    computed = [(group, name) for name, group in feature_groups().items()]
    return [computed[column] for column in _BY_GROUP]


_BY_GROUP = np.argsort([GROUPS.index(group) for group in feature_groups().values()], kind="stable")
