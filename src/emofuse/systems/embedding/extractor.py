"""A pretrained speech encoder as an extractor."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from emofuse.audio.clips import Utterance
from emofuse.runtime.hub import WAVEFORM_ENCODERS, folder_of, pretrained
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload, network_needs
from emofuse.systems.base import Extractor

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext
    from emofuse.study.settings import Section
    from emofuse.systems.embedding.encoders import SpeechEncoder

SPEECH_ENCODERS = ("whisper", *WAVEFORM_ENCODERS)


@dataclass(frozen=True)
class SpeechEmbedding(Extractor):
    kind, usual_classifier = "embedding", "probe"

    model: ModelFolder
    band: str
    exact: bool = False  # whether it keeps to float32
    last_layer: int | None = None  # that is computed

    @classmethod
    def plan(cls, settings: "Section", context: "PlanningContext") -> Self:
        return cls(pretrained(settings["features"], SPEECH_ENCODERS), context.band)

    def extract(self, utterances: Iterable[Utterance]) -> Iterator[np.ndarray]:
        return self._encoder.embed_all((each.samples, each.rate) for each in utterances)

    def up_to(self, last_layer: int | None) -> Self:
        return replace(self, last_layer=last_layer)

    @cached_property
    def size(self) -> int:
        config = json.loads((self.model.location / "config.json").read_bytes())
        layers, width = ("encoder_layers", "d_model") if "d_model" in config else ("num_hidden_layers", "hidden_size")
        return (config[layers] + 1) * config[width]

    def needs(self, workload: Workload) -> Needs:
        return network_needs(self.model.megabytes, 0.02 * workload.hours)

    @cached_property
    def _encoder(self) -> "SpeechEncoder":
        folder = folder_of(self.model)  # first, since it explains a missing extra
        from emofuse.systems.embedding.encoders import SpeechEncoder

        return SpeechEncoder(folder, self.band, self.exact, self.last_layer)
