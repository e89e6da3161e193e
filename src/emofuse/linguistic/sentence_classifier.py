"""A linear model on sentence embeddings, as one more word classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from emofuse.embeddings.store import embeddings_of, read_embeddings
from emofuse.evaluation.ridge import Ridge, fit_ridges
from emofuse.evaluation.scores import Scores, margin
from emofuse.linguistic.classifiers import WordClassifier
from emofuse.linguistic.ngrams import Tokens

PENALTY = 30


@dataclass(frozen=True)
class SentenceModel:
    ridge: Ridge

    def scores(self, vectors: np.ndarray) -> Scores:
        by_class = self.ridge.raw_scores(vectors)
        return Scores(by_class, margin(by_class))


@dataclass(frozen=True)
class SentenceClassifier(WordClassifier):
    embed: Callable[[list[str]], np.ndarray]

    def vectorise(self, parts: Sequence[Tokens]) -> list[np.ndarray]:
        return [self.embed(tokens.texts()) for tokens in parts]

    def fit(self, features: np.ndarray, labels: np.ndarray, classes: int) -> SentenceModel:
        return SentenceModel(fit_ridges(features, labels, classes, [PENALTY])[0])


def cached_sentence_classifier(paths: Sequence[str]) -> SentenceClassifier:
    """For sentences whose embeddings are in these files."""
    known, vectors = read_embeddings(paths)
    return SentenceClassifier(lambda texts: embeddings_of(texts, known, vectors))
