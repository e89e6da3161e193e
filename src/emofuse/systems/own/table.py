"""A table of features that the user made elsewhere, as an extractor."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from emofuse.audio.clips import Utterance
from emofuse.corpus.feature_tables import bookkeeping_columns, check_no_label, features_of_clips
from emofuse.runtime.errors import InputError, listing
from emofuse.runtime.located import LocalFile
from emofuse.runtime.needs import Needs, Workload
from emofuse.study.settings import Section
from emofuse.systems.base import Extractor

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True)
class FeatureTable(Extractor):
    kind, reads_audio = "table", False

    file: LocalFile
    encoding: str | None
    group: str
    names: tuple[str, ...]
    unused: tuple[str, ...] = ()  # columns that count or describe the rows

    @classmethod
    def plan(cls, settings: Section, context: "PlanningContext") -> Self:
        path, encoding = Path(settings["features"]), context.study.corpus.encoding
        features = features_of_clips(path, context.scored_clips, encoding)
        unused = bookkeeping_columns(features, context.corpus.listed_ids)
        if len(unused) == features.shape[1]:
            raise InputError(f"{path}: it has no features, only {listing(unused)}, which count or describe its rows.")
        features = features.drop(columns=unused)
        check_no_label(path, features, context.corpus.labels.set_index("id").label)
        return cls(LocalFile.at(path), encoding, settings.get("group", cls.kind), tuple(features), tuple(unused))

    def extract(self, utterances: Iterable[Utterance]) -> np.ndarray:
        if self.file.path:
            clips = [utterance.clip for utterance in utterances]
            features = features_of_clips(self.file.location, clips, self.encoding)
            return features.loc[[clip.id for clip in clips], list(self.names)].to_numpy()
        given = [utterance.own_features or {} for utterance in utterances]
        if missing := [name for name in self.names if any(name not in row for row in given)]:
            raise InputError(
                f"This model also uses features of your own: {listing(missing, 5)}. Give them with --features."
            )
        return np.array([[row[name] for name in self.names] for row in given], np.float32)

    @property
    def size(self) -> int:
        return len(self.names)

    def columns(self) -> list[tuple[str, str]]:
        return [(self.group, name) for name in self.names]

    def needs(self, workload: Workload) -> Needs:
        return Needs(300 + 0.1 * workload.rows * self.size, 0.1 + 2e-5 * workload.rows * self.size)

    @property
    def unused_input(self) -> str | None:
        if not self.unused:
            return None
        return f"{listing(self.unused)} of {self.file.location.name}, which count or describe its rows"
