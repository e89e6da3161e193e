"""What a saved model holds. Its field names are those in `model.json`, so renaming one makes a new format."""

from dataclasses import dataclass

from emofuse.audio.front_end import FrontEnd
from emofuse.recognisers.base import Decoder
from emofuse.systems.base import Extractor, Fitted
from emofuse.systems.fusion.decider import Decider
from emofuse.systems.limits import Limits
from emofuse.systems.words.base import FittedWords
from emofuse.text.spelling import Spelling


@dataclass(frozen=True)
class VoicePart:
    extractors: tuple[Extractor, ...]
    fitted: Fitted


@dataclass(frozen=True)
class SavedRecogniser:
    decoder: Decoder
    beam: float | None


@dataclass(frozen=True)
class SavedModel:
    system: str
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    wideband: bool
    front_end: FrontEnd
    text: Spelling
    longest_seconds: float
    speaker_normalised: bool
    voice: tuple[VoicePart, ...]
    words: FittedWords | None  # the last of the decider's parts
    recogniser: SavedRecogniser | None
    decider: Decider
    limits: Limits | None = None
    heard_telephone_copies: bool = False
