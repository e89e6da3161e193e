"""A voice system is feature extractors and a classifier. Each is a dataclass, whose fields are what is stored of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from emofuse.runtime.kinds import Kind
from emofuse.runtime.needs import Needs, Workload
from emofuse.systems.registry import CLASSIFIERS, EXTRACTORS

if TYPE_CHECKING:  # an extraction job does without pandas
    import pandas as pd

    from emofuse.audio.clips import Utterance
    from emofuse.corpus.context import PlanningContext
    from emofuse.evaluation.design import Design, Fold
    from emofuse.evaluation.scores import Scores
    from emofuse.study.settings import Section


class Extractor(Kind, ABC):
    """From an utterance to numbers. It learns nothing, and gives the same for an utterance whatever comes with it."""

    registry, part = EXTRACTORS, "extractor"
    reads_audio: ClassVar[bool] = True
    usual_classifier: ClassVar[str] = "svm"

    @classmethod
    @abstractmethod
    def plan(cls, settings: "Section", context: "PlanningContext") -> Self:
        """`settings` is its system's entry under `systems`. What cannot work is refused here, before any long job."""

    @abstractmethod
    def extract(self, utterances: Iterable["Utterance"]) -> Iterable[np.ndarray]:
        """For each, a vector with NaN for what is undefined, or a row for each of an encoder's layers."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many numbers that is."""

    def columns(self) -> list[tuple[str, str]]:
        """Each number's group and name."""
        return [(self.kind, str(number)) for number in range(self.size)]

    def of_voice_alone(self) -> np.ndarray:
        """Whether each number is of the voice. One that is of the pauses tells mostly of the room."""
        return np.ones(self.size, bool)

    def up_to(self, last_layer: int | None) -> Self:
        """Itself, for a classifier that uses no later layer."""
        return self

    def needs(self, workload: Workload) -> Needs:
        return Needs(700, 0.5 + 0.5 * workload.hours)

    @property
    def unused_input(self) -> str | None:
        """What it was given and makes no feature of, for `emofuse check`."""
        return None


@dataclass(frozen=True)
class Features:
    values: np.ndarray  # a row for each utterance
    columns: Sequence[tuple[str, str]] = ()
    of_voice_alone: np.ndarray | None = None  # for each column

    @property
    def flat(self) -> np.ndarray:
        return self.values.reshape(len(self.values), int(np.prod(self.values.shape[1:])))


class Fitted(Kind, ABC):
    """What the study scores with is what is saved, and what `predict` calls."""

    registry, part = CLASSIFIERS, "fitted"

    @abstractmethod
    def scores(self, features: Features) -> "Scores": ...

    @property
    def deepest_layer(self) -> int | None:
        """Of an encoder's that it uses, or None for all."""
        return None


@dataclass(frozen=True)
class Fit:
    fitted: Fitted
    inner: "Scores"  # for the training rows, each from a model that was fitted without its inner fold
    choices: dict[str, Any]  # a row of `choices.csv`
    tables: dict[str, "pd.DataFrame"] = field(default_factory=dict)  # whatever else it found, for the report


class Classifier(Kind, ABC):
    registry, part = CLASSIFIERS, "classifier"

    @classmethod
    @abstractmethod
    def plan(cls, settings: "Section", context: "PlanningContext") -> Self: ...

    @abstractmethod
    def fit(self, features: Features, design: "Design", fold: "Fold") -> Fit:
        """Learn from the fold's training rows, and make every choice on its inner folds."""

    @abstractmethod
    def needs(self, workload: Workload) -> Needs: ...

    @property
    def effort(self) -> int:
        """Against the default SVM search. It decides how many folds a job takes."""
        return 1

    @property
    def why_unsaved(self) -> str | None:
        """None if a saved model can hold what it fits."""
        return None

    @property
    def note(self) -> str | None:
        """For its system's rows in every table."""
        return None


@dataclass(frozen=True)
class VoiceSystem:
    extractors: tuple[Extractor, ...]
    classifier: Classifier
    speaker_normalised: bool = False
    copies: int = 0  # of each training utterance

    @property
    def listens(self) -> bool:
        return any(extractor.reads_audio for extractor in self.extractors)

    @property
    def only_listens(self) -> bool:
        """Only then can it hear degraded audio. A table's features would stay those of the clean."""
        return self.listens and all(extractor.reads_audio for extractor in self.extractors)


def joined(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """The rows of several extractors, side by side."""
    return blocks[0] if len(blocks) == 1 else np.hstack([Features(block).flat for block in blocks])
