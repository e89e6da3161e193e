"""Decoding with a Vosk model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Decoder
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.digests import folder_digest
from emofuse.runtime.errors import InputError
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload

if TYPE_CHECKING:
    from emofuse.recognisers.vosk.streaming import StreamingRecogniser


@dataclass(frozen=True)
class VoskDecoder(Decoder):
    kind = "vosk"

    model: ModelFolder
    catalogue: str | None = None  # in which a stock model's public name is

    def decode(self, utterances: Iterable[Utterance], beam: float) -> list[Hypothesis]:
        self.load(beam)
        return [self._loaded[beam].decode(each.clip.id, each.samples, each.rate) for each in utterances]

    def load(self, beam: float) -> None:
        from emofuse.recognisers.vosk.streaming import load_recogniser

        if beam not in self._loaded:
            self._loaded.clear()  # a model may take gigabytes
            self._loaded[beam] = load_recogniser(self._folder(), beam)

    def needs(self, workload: Workload) -> Needs:
        return Needs(600 + 3 * self.model.megabytes, 1 + 30 * workload.hours)

    @cached_property
    def _loaded(self) -> dict[float, "StreamingRecogniser"]:
        return {}

    def _folder(self) -> Path:
        from emofuse.recognisers.vosk.stock_models import stock_model

        if self.model.path:
            return self.model.location
        folder = stock_model(self.model.public_name, None, str(self.catalogue))
        if folder_digest(folder) != self.model.digest:
            raise InputError(f"{folder}: this is not the very model that the saved system was trained with.")
        return folder
