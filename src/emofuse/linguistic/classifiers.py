"""The word classifiers that a study can name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import Scores
from emofuse.linguistic.dmnb import fit_dmnb
from emofuse.linguistic.ngrams import Tokens, Vocabulary
from emofuse.linguistic.salience import Salience
from emofuse.linguistic.svm import fit_word_svm

Matrix = Any  # sparse or dense, with a row for each utterance


class WordModel(Protocol):
    def scores(self, features: Matrix, /) -> Scores: ...


class WordClassifier(ABC):
    @abstractmethod
    def vectorise(self, parts: Sequence[Tokens]) -> Sequence[Matrix]:
        """A matrix for each part, all with the same columns. This must learn nothing that a model could use."""

    @abstractmethod
    def fit(self, features: Matrix, labels: np.ndarray, classes: int) -> WordModel: ...

    def fitted(self, features: Matrix, design: Design, rows: np.ndarray) -> WordModel:
        return self.fit(features[rows], design.labels[rows], len(design.classes))

    def inner_scores(self, features: Matrix, design: Design, fold: Fold) -> Scores:
        scores = Scores(np.empty((len(fold.training), len(design.classes))), np.empty(len(fold.training)))
        for fitted, scored in fold.inner_splits():
            part = self.fitted(features, design, fold.training[fitted]).scores(features[fold.training[scored]])
            scores.by_class[scored], scores.confidence[scored] = part.by_class, part.confidence
        return scores


@dataclass(frozen=True)
class NgramClassifier(WordClassifier):
    """Its models are given columns that are empty in their training rows, and take no notice of them."""

    order: int
    confidence_weighted: bool
    fit_counts: Callable[[Matrix, np.ndarray, int], WordModel]

    def vectorise(self, parts: Sequence[Tokens]) -> list[Matrix]:
        vocabulary = Vocabulary.of(Tokens.joined(parts), self.order)
        return [vocabulary.counts(tokens, self.confidence_weighted) for tokens in parts]

    def fit(self, features: Matrix, labels: np.ndarray, classes: int) -> WordModel:
        return self.fit_counts(features, labels, classes)


def ngram_classifier(name: str, settings: dict[str, Any]) -> NgramClassifier:
    """`settings` is the study's `words` section."""
    kind, weighted = name.removesuffix("-confidence"), name.endswith("-confidence")
    own = settings[kind]
    if kind == "salience":
        fit = partial(Salience.fit, smoothing=own["smoothing"], add_prior=own["add_prior"])
        return NgramClassifier(own["confidence_order" if weighted else "order"], weighted, fit)
    return NgramClassifier(
        own["order"], weighted, partial(fit_word_svm, cost=own["cost"]) if kind == "svm" else fit_dmnb
    )
