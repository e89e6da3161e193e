"""What one model learns from, as the plan stored it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emofuse.corpus.shards import Record, read_shard

SENTENCE_MARKS = {"<s>", "</s>"}
Ngram = tuple[str, float, float]  # its words, and log10 of its probability and of its back-off weight


@dataclass(frozen=True)
class TrainingSet:
    utterances: list[Record]  # clips, each with `speaker`, `seconds` and `text`
    pronunciations: dict[str, list[list[str]]] | None = None
    background_texts: Sequence[str] = ()
    background_weight: float = 0.0
    ngrams: Sequence[Ngram] = ()  # of the user's language model

    @classmethod
    def read(cls, path: str | Path) -> Self:
        stored = read_shard(path)
        lexicon, texts, ngrams = (
            read_shard(Path(path).with_stem(stored[key])) if stored.get(key) else None
            for key in ("lexicon", "texts", "ngrams")
        )
        return cls(stored["utterances"], lexicon, texts or (), stored.get("background_weight") or 0.0, ngrams or ())

    @property
    def texts(self) -> list[str]:
        return [utterance["text"] for utterance in self.utterances]

    @property
    def words(self) -> set[str]:
        return {word for text in self.texts for word in text.split()}
