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
        return _marked(self.embedding.embed(tokens.texts()), tokens)

    def scores_of(self, features: np.ndarray) -> Scores:
        """The last column says whether there were any words."""
        by_class = self.ridge.raw_scores(features[:, :-1])
        return Scores(by_class, margin(by_class) * features[:, -1])


@dataclass(frozen=True)
class EncoderClassifier(WordClassifier):
    kind = "encoder"

    embedding: SentenceEmbedding
    cached: tuple[str, ...] = ()

    def with_embeddings(self, files: Sequence[str]) -> Self:
        return replace(self, cached=tuple(files))

    def vectorise(self, parts: Sequence[Tokens]) -> tuple[SentenceEmbedding, list[np.ndarray]]:
        every = Tokens.joined(parts)
        vectors = _marked(vectors_of(every.texts(), self.cached), every)
        return self.embedding, np.split(vectors, np.cumsum([len(part.lengths) for part in parts])[:-1])

    def fit(self, columns: SentenceEmbedding, features: np.ndarray, labels: np.ndarray, classes: int) -> FittedEncoder:
        return FittedEncoder(columns, fit_ridges(features[:, :-1], labels, classes, [PENALTY])[0])


def _marked(vectors: np.ndarray, tokens: Tokens) -> np.ndarray:
    return np.column_stack([vectors, tokens.lengths > 0])
