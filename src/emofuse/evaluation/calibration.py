"""From a system's own confidences to ranks and probabilities, by way of the training speakers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from emofuse.evaluation.design import Design
from emofuse.evaluation.metrics import nce
from emofuse.evaluation.scores import FoldScores, SystemScores


@dataclass(frozen=True)
class EqualPriors:
    """A logistic map from class scores to the log probabilities that equally common classes would have.

    Class weights alone leave an SVM leaning to the majority once the training rows are separable.
    """

    weights: np.ndarray  # score by class
    intercepts: np.ndarray

    @classmethod
    def fit(cls, held_out_scores: np.ndarray, labels: np.ndarray) -> Self:
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000).fit(held_out_scores, labels)
        if len(model.classes_) == 2:  # scikit-learn then gives the log odds of the second class
            return cls(model.coef_.T * [-0.5, 0.5], model.intercept_ * [-0.5, 0.5])
        return cls(model.coef_.T, model.intercept_)

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        logits = scores @ self.weights + self.intercepts
        return log_softmax(logits, axis=1) if len(logits) else logits


def confidence_ranks(confidence: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each value's rank in `among`, scaled to lie strictly between 0 and 1. Ties share their mean rank."""
    ordered = np.sort(among)
    below, up_to = (np.searchsorted(ordered, confidence, side) for side in ("left", "right"))
    return (below + up_to + 1) / (2 * (len(ordered) + 1))


def chance_of_being_right(scores: FoldScores, training_labels: np.ndarray) -> np.ndarray:
    """For each held-out decision, from a logistic fit to how often the inner decisions were right."""
    if not len(scores.held_out.confidence):
        return np.empty(0)
    inner, held_out = (
        confidence_ranks(part.confidence, scores.inner.confidence)[:, None] for part in (scores.inner, scores.held_out)
    )
    # One made-up right and one made-up wrong decision keep a flawless record from giving certainty.
    right = np.append(scores.inner.predicted == training_labels, [True, False])
    model = LogisticRegression(C=100).fit(np.vstack([inner, [[0.5], [0.5]]]), right)
    return model.predict_proba(held_out)[:, 1]


def held_out_outcomes(design: Design, system: SystemScores) -> pd.DataFrame:
    """For each held-out decision: split, fold, row, predicted, confidence (a probability), and score0 onwards."""
    parts = []
    for name, scores in system.items():
        fold = design.folds[name]
        columns = {
            "split": fold.split,
            "fold": name,
            "row": fold.held_out,
            "predicted": scores.held_out.predicted,
        }
        columns["confidence"] = chance_of_being_right(scores, design.labels[fold.training])
        parts.append(pd.DataFrame(columns).join(pd.DataFrame(scores.held_out.by_class).add_prefix("score")))
    return pd.concat(parts, ignore_index=True)


def nce_by_split(design: Design, outcomes: pd.DataFrame) -> dict[str, float]:
    return {
        split: nce(part.predicted.to_numpy() == design.labels[part.row], part.confidence.to_numpy())
        for split, part in outcomes.groupby("split")
    }
