"""What one model learns from, as the plan stored it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emofuse.corpus.shards import Record, read_shard


@dataclass(frozen=True)
class TrainingSet:
    utterances: list[Record]  # clips, each with `speaker`, `seconds` and `text`
    pronunciations: dict[str, list[list[str]]] | None = None
    background_texts: tuple[str, ...] = ()
    background_weight: float = 0.0

    @classmethod
    def read(cls, path: str | Path) -> Self:
        stored = read_shard(path)
        lexicon, texts = (
            read_shard(Path(path).with_stem(stored[key])) if stored.get(key) else None for key in ("lexicon", "texts")
        )
        return cls(stored["utterances"], lexicon, tuple(texts or ()), stored.get("background_weight") or 0.0)

    @property
    def texts(self) -> list[str]:
        return [utterance["text"] for utterance in self.utterances]
