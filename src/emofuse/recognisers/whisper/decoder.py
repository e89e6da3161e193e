"""Decoding with Whisper."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Decoder
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.hub import folder_of
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload, network_needs

if TYPE_CHECKING:
    from emofuse.recognisers.whisper.transcriber import Transcriber


@dataclass(frozen=True)
class WhisperDecoder(Decoder):
    kind = "whisper"

    model: ModelFolder
    language: str | None
    exact: bool = False  # whether it keeps to float32 and the full window

    def decode(self, utterances: Iterable[Utterance], beam: float) -> list[Hypothesis]:
        return self._transcriber.decode(utterances)

    def load(self, beam: float) -> None:
        self._transcriber  # noqa: B018

    def needs(self, workload: Workload) -> Needs:
        return network_needs(self.model.megabytes, 0.1 * workload.hours)

    @cached_property
    def _transcriber(self) -> "Transcriber":
        folder = folder_of(self.model)  # first, since it explains a missing extra
        from emofuse.recognisers.whisper.transcriber import Transcriber

        return Transcriber(folder, self.language, self.exact)
