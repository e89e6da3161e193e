"""A shrunken linear discriminant, which joins the SVM where there are degraded copies.

An SVM heeds only the rows near its boundary. This heeds how every copy differs from its original, and so learns which
directions a microphone or a room moves. It is about as good within a corpus, and better on another.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from emofuse.evaluation.calibration import log_probabilities
from emofuse.evaluation.ridge import Ridge, fit_ridges
from emofuse.evaluation.scores import Scores
from emofuse.systems.svm.fitted import Discriminant
from emofuse.systems.svm.search import FoldSearch
from emofuse.systems.svm.split import Split

# It guards against other recordings, not against too few, so it does not fade as the rows grow.
PENALTY_PER_ROW = 1 / 500
STEEPEST = 100


def fit_discriminant(search: FoldSearch) -> tuple[Discriminant, Scores]:
    """On all of the search's features, and with its inner scores. The threshold stays midway between the classes."""

    def fitted(split: Split) -> Ridge:
        return fit_ridges(split.training, split.labels, search.classes, [PENALTY_PER_ROW * len(split.labels)])[0]

    inner, labels = np.empty((len(search.labels), search.classes)), search.labels
    for scored, split in search.inner:
        inner[scored] = fitted(split).raw_scores(split.scored)

    def loss(slope: float) -> float:
        return -np.sum(log_softmax(slope * inner, axis=1)[np.arange(len(labels)), labels] / np.bincount(labels)[labels])

    slope, columns = minimize_scalar(loss, bounds=(0, STEEPEST)).x, np.arange(len(search.outer.groups))
    return Discriminant(columns, search.outer.scaler, fitted(search.outer), slope), log_probabilities(slope * inner)
