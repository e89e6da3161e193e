"""A linear model on sentence embeddings, as one more word classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from emofuse.evaluation.ridge import Ridge, fit_ridges
from emofuse.evaluation.scores import Scores, margin
from emofuse.systems.vectors import vectors_of
from emofuse.systems.words.base import FittedWords, WordClassifier
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.sentences import SentenceEmbedding

PENALTY = 30


@dataclass(frozen=True)
class FittedEncoder(FittedWords):
    kind = "encoder"

    embedding: SentenceEmbedding
    ridge: Ridge

    def vectorise(self, tokens: Tokens) -> np.ndarray:
        return self.embedding.embed(tokens.texts())

    def scores_of(self, features: np.ndarray) -> Scores:
        by_class = self.ridge.raw_scores(features)
        return Scores(by_class, margin(by_class))


@dataclass(frozen=True)
class EncoderClassifier(WordClassifier):
    kind = "encoder"

    embedding: SentenceEmbedding
    cached: tuple[str, ...] = ()

    def with_embeddings(self, files: Sequence[str]) -> Self:
        return replace(self, cached=tuple(files))

    def vectorise(self, parts: Sequence[Tokens]) -> tuple[SentenceEmbedding, list[np.ndarray]]:
        vectors = vectors_of(Tokens.joined(parts).texts(), self.cached)
        return self.embedding, np.split(vectors, np.cumsum([len(part.lengths) for part in parts])[:-1])

    def fit(self, columns: SentenceEmbedding, features: np.ndarray, labels: np.ndarray, classes: int) -> FittedEncoder:
        return FittedEncoder(columns, fit_ridges(features, labels, classes, [PENALTY])[0])
