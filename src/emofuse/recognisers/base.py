"""What each kind of recogniser provides. Its dataclass's fields are its settings, and are what is stored of it."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.registry import RECOGNISERS
from emofuse.runtime.kinds import Kind
from emofuse.runtime.needs import Needs, Workload
from emofuse.study.names import NO_BEAM

if TYPE_CHECKING:  # a decoding job does without pandas
    import pandas as pd

    from emofuse.audio.clips import Utterance
    from emofuse.corpus.context import PlanningContext
    from emofuse.recognisers.training.training_set import TrainingSet
    from emofuse.study.settings import Study


class Preparer(Kind, ABC):
    """The part of a decoder's work that is the same at every beam, such as a network's output."""

    registry, part = RECOGNISERS, "preparer"

    @abstractmethod
    def prepare(self, utterances: Iterable["Utterance"], prepared: Path) -> None: ...

    @abstractmethod
    def needs(self, workload: Workload) -> Needs: ...

    def load(self) -> None:
        """As a decoder's."""


class Decoder(Kind, ABC):
    """One model, which turns speech into words. The study's shards and `predict` both go through it."""

    registry, part = RECOGNISERS, "decoder"
    adapts_to_speaker: ClassVar[bool] = False  # and so wants all of a speaker's utterances at once

    @abstractmethod
    def decode(self, utterances: Iterable["Utterance"], beam: float) -> list[Hypothesis]: ...

    @abstractmethod
    def needs(self, workload: Workload) -> Needs: ...

    def load(self, beam: float) -> None:
        """Do now what the first utterance would wait for, so that it is no part of the cost of decoding."""

    @property
    def searcher(self) -> Self:
        """Itself with only the settings that `search` depends on. Recognisers that agree on those share its files."""
        return self

    @property
    def preparer(self) -> Preparer | None:
        return None

    def search(self, utterances: Iterable["Utterance"], beam: float, found: Path, prepared: Path | None = None) -> None:
        """The costly part of decoding one shard. `prepared` is what its preparer has made of the utterances."""
        found.write_text(json.dumps(list(map(vars, self.decode(utterances, beam)))))

    def read(self, found: Path) -> list[Hypothesis]:
        return [Hypothesis(**row) for row in json.loads(found.read_bytes())]


class Trainer(Kind, ABC):
    """Makes a model with Kaldi. Its folder holds the language model as `lm.arpa`."""

    registry, part = RECOGNISERS, "trainer"

    @abstractmethod
    def train(self, training: "TrainingSet", folder: Path) -> None: ...

    @abstractmethod
    def needs(self, workload: Workload) -> Needs: ...


class Recogniser(Kind, ABC):
    """One entry under `recognisers` in a study."""

    registry, part = RECOGNISERS, "recogniser"
    has_beam: ClassVar[bool]
    needs_audio: ClassVar[bool] = True
    corpus_tables: ClassVar[tuple[str, ...]] = ()  # those that `gather` reads
    exports_model: ClassVar[bool] = False  # whether its final model is of use outside emofuse

    @abstractmethod
    def plan(self, name: str, context: "PlanningContext") -> "RecogniserPlan":
        """Find or fetch its models. One that cannot work is refused here, before any long job."""

    def check(self) -> None:
        """Refuse what is wrong whatever the corpus, so that it is reported beside the corpus's own problems."""

    def beams(self, study: "Study") -> list[float]:
        return study.beams if self.has_beam else [NO_BEAM]

    def gather(
        self, beam: float, searched: Sequence[tuple[Decoder, Path]], corpus: Mapping[str, "pd.DataFrame"]
    ) -> list[Hypothesis]:
        """For every utterance, from what each decoder's `search` found."""
        return [hypothesis for decoder, found in searched for hypothesis in decoder.read(found)]


@dataclass(frozen=True)
class Decoding:
    decoder: Decoder
    shards: tuple[str, ...]
    trained_model: str | None = None


@dataclass(frozen=True)
class RecogniserPlan:
    recogniser: Recogniser
    checksum: str  # of the model for new audio, or of the hypotheses
    decodings: tuple[Decoding, ...] = ()
    final: Decoder | None = None  # for new audio
    trainers: dict[str, Trainer] = field(default_factory=dict)  # by the name of the model that each makes
    has_confidences: bool = True
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # further ones whose change must make a new plan
