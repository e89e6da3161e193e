"""Whisper has no beam to sweep, so it is one point on the curve."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from emofuse.recognisers.base import Decoding, Recogniser, RecogniserPlan
from emofuse.recognisers.whisper.decoder import WhisperDecoder
from emofuse.runtime.hub import pretrained

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True)
class Whisper(Recogniser):
    kind, has_beam = "whisper", False

    whisper: str
    language: str | None = None

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        decoder = WhisperDecoder(pretrained(self.whisper, ("whisper",)), self.language or context.study.language)
        decoding = Decoding(decoder, context.store.shards(context.corpus.audio))
        return RecogniserPlan(self, decoder.model.digest, (decoding,), decoder)
