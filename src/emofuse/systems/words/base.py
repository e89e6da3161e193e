"""What each kind of word classifier provides. Its dataclass's fields are its settings."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import Scores
from emofuse.runtime.kinds import Kind
from emofuse.runtime.plain import from_plain
from emofuse.study.settings import Section
from emofuse.systems.registry import CONFIDENCE_WEIGHTED, WORD_CLASSIFIERS
from emofuse.systems.words.ngrams import Tokens, Vocabulary

Matrix = Any  # sparse or dense, with a row for each utterance


class FittedWords(Kind, ABC):
    """What the study scores with is what is saved, and what `predict` and the public estimators call."""

    registry, part = WORD_CLASSIFIERS, "classifier"

    def scores(self, tokens: Tokens) -> Scores:
        return self.scores_of(self.vectorise(tokens))

    @abstractmethod
    def vectorise(self, tokens: Tokens) -> Matrix: ...

    @abstractmethod
    def scores_of(self, features: Matrix) -> Scores: ...

    def without_unseen(self, training: Tokens) -> Self:
        """The same, with no trace of words that only other utterances have."""
        return self


class WordClassifier(Kind, ABC):
    registry, part = WORD_CLASSIFIERS, "classifier"

    @abstractmethod
    def vectorise(self, parts: Sequence[Tokens]) -> tuple[Any, Sequence[Matrix]]:
        """What the columns are, and a matrix for each part. This must learn nothing that a model could use."""

    @abstractmethod
    def fit(self, columns: Any, features: Matrix, labels: np.ndarray, classes: int) -> FittedWords: ...

    def with_embeddings(self, files: Sequence[str]) -> Self:
        """Itself, given the files that hold each sentence's embedding."""
        return self

    def fitted(
        self, columns: Any, features: Matrix, design: Design, rows: np.ndarray, further: Matrix | None = None
    ) -> FittedWords:
        """`further` has other words for the same utterances, such as their references, to learn from as well."""
        if further is None:
            return self.fit(columns, features[rows], design.labels[rows], len(design.classes))
        both = [features[rows], further[rows]]
        pooled = sparse.vstack(both, "csr") if sparse.issparse(features) else np.vstack(both)
        return self.fit(columns, pooled, np.tile(design.labels[rows], 2), len(design.classes))

    def inner_scores(
        self, columns: Any, features: Matrix, design: Design, fold: Fold, further: Matrix | None = None
    ) -> Scores:
        scores = Scores(np.empty((len(fold.training), len(design.classes))), np.empty(len(fold.training)))
        for fitted, scored in fold.inner_splits():
            model = self.fitted(columns, features, design, fold.training[fitted], further)
            part = model.scores_of(features[fold.training[scored]])
            scores.by_class[scored], scores.confidence[scored] = part.by_class, part.confidence
        return scores


@dataclass(frozen=True)
class Ngrams:
    """The columns of a matrix of n-gram counts."""

    vocabulary: Vocabulary
    confidence_weighted: bool


@dataclass(frozen=True)
class FittedNgrams(FittedWords):
    """Its columns may include n-grams that its training rows lack, and it takes no notice of those."""

    ngrams: Ngrams
    weights: np.ndarray  # n-gram by class
    intercepts: np.ndarray

    def vectorise(self, tokens: Tokens) -> sparse.csr_array:
        return self.ngrams.vocabulary.counts(tokens, self.ngrams.confidence_weighted)

    def without_unseen(self, training: Tokens) -> Self:
        shared = self.ngrams.vocabulary
        own = Vocabulary.of(training, shared.order)
        columns = shared.columns_of(own)
        by_ngram = {name: value[columns] for name, value in vars(self).items() if name not in ("ngrams", "intercepts")}
        return replace(self, ngrams=replace(self.ngrams, vocabulary=own), **by_ngram)


@dataclass(frozen=True, kw_only=True)
class NgramClassifier(WordClassifier):
    order: int
    confidence_weighted: bool = False

    @property
    def longest(self) -> int:
        return self.order

    def vectorise(self, parts: Sequence[Tokens]) -> tuple[Ngrams, list[sparse.csr_array]]:
        vocabulary = Vocabulary.of(Tokens.joined(parts), self.longest)
        counts = [vocabulary.counts(tokens, self.confidence_weighted) for tokens in parts]
        return Ngrams(vocabulary, self.confidence_weighted), counts


def word_classifier(name: str, settings: dict[str, Section]) -> WordClassifier:
    """`name` is as under `words.classifiers`, and `settings` has each kind's own."""
    kind = CONFIDENCE_WEIGHTED.get(name, name)
    own = settings.get(kind, {}) | {"kind": kind, "confidence_weighted": name in CONFIDENCE_WEIGHTED}
    return from_plain(own, WordClassifier)
