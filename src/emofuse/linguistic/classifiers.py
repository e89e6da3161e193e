"""The word classifiers that a study can name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import Scores
from emofuse.linguistic.dmnb import fit_dmnb
from emofuse.linguistic.salience import Salience
from emofuse.linguistic.svm import fit_word_svm


class WordModel(Protocol):
    def scores(self, counts: sparse.csr_array) -> Scores: ...


@dataclass(frozen=True)
class WordClassifier:
    """A model may be given columns that are empty in its training rows, and must take no notice of them."""

    order: int
    confidence_weighted: bool
    fit: Callable[[sparse.csr_array, np.ndarray, int], WordModel]

    def fitted(self, counts: sparse.csr_array, design: Design, rows: np.ndarray) -> WordModel:
        return self.fit(counts[rows], design.labels[rows], len(design.classes))

    def inner_scores(self, counts: sparse.csr_array, design: Design, fold: Fold) -> Scores:
        scores = Scores(np.empty((len(fold.training), len(design.classes))), np.empty(len(fold.training)))
        for fitted, scored in fold.inner_splits():
            part = self.fitted(counts, design, fold.training[fitted]).scores(counts[fold.training[scored]])
            scores.by_class[scored], scores.confidence[scored] = part.by_class, part.confidence
        return scores


def word_classifier(name: str, settings: dict[str, Any]) -> WordClassifier:
    """`settings` is the study's `words` section."""
    kind, weighted = name.removesuffix("-confidence"), name.endswith("-confidence")
    own = settings[kind]
    if kind == "salience":
        fit = partial(Salience.fit, smoothing=own["smoothing"], add_prior=own["add_prior"])
        return WordClassifier(own["confidence_order" if weighted else "order"], weighted, fit)
    return WordClassifier(
        own["order"], weighted, partial(fit_word_svm, cost=own["cost"]) if kind == "svm" else fit_dmnb
    )
