"""What the workflow must know of a corpus, and of the models that a study names, to lay out its jobs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emofuse.audio.front_end import FrontEnd
from emofuse.recognisers.base import Decoding, RecogniserPlan
from emofuse.recognisers.pilot import Pilot
from emofuse.runtime.plain import from_plain, to_plain
from emofuse.systems.lineup import Lineup
from emofuse.systems.words.sentences import SentenceEmbedding
from emofuse.text.spelling import Spelling


@dataclass(frozen=True)
class CorpusFacts:
    utterances: int
    training_utterances: int
    classes: tuple[str, ...]
    target: str
    folds: tuple[str, ...]
    splits: tuple[str, ...]
    some_transcripts: bool
    all_transcripts: bool
    spelling: Spelling
    band: str  # that is analysed: `wide` or `telephone`
    wideband: bool  # whether that band is wide, and no scored recording is telephone speech
    front_end: FrontEnd
    longest_seconds: float
    checksums: dict[str, str]


@dataclass(frozen=True)
class Copies:
    shards: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # of the user's noise, whose change must make a new plan


@dataclass(frozen=True)
class RobustnessPlan:
    ids: tuple[str, ...]
    shards: tuple[str, ...]
    decodings: tuple[Decoding, ...]  # by the recogniser of the `words` system


@dataclass(frozen=True)
class CorpusPlan:
    facts: CorpusFacts
    notes: tuple[str, ...]
    shards: tuple[str, ...]  # of all the audio
    listing: str  # the shard of every scored utterance, for what does not listen to them
    seconds: dict[str, int]  # of audio, in each shard and training set
    recognisers: dict[str, RecogniserPlan]  # simulated errors come last
    pilots: dict[str, Pilot]  # which run only with `beams: auto`
    sentences: SentenceEmbedding | None
    lineup: Lineup
    copies: Copies
    robustness: RobustnessPlan | None

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return from_plain(json.loads(Path(path).read_bytes()), cls)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(to_plain(self), indent=1))
