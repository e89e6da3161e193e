"""Late fusion by a small multi-layer perceptron, the 2009 paper's alternative to ranks."""

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from emofuse.evaluation.scores import FoldScores, Scores, margin

HIDDEN_UNITS = 8
PENALTY = 3.0  # keeps a few hundred utterances from being learnt by heart


def fuse_by_mlp(voice: FoldScores, words: FoldScores, labels: np.ndarray, seed: int) -> FoldScores:
    """Fitted on both systems' inner scores and confidences, with the classes weighted equally."""
    inner, held_out = (
        np.column_stack([column for part in parts for column in (part.by_class, part.confidence)])
        for parts in ((voice.inner, words.inner), (voice.held_out, words.held_out))
    )
    network = MLPClassifier((HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=PENALTY, max_iter=100, random_state=seed)
    model = make_pipeline(StandardScaler(), network)
    model.fit(inner, labels, mlpclassifier__sample_weight=compute_sample_weight("balanced", labels))
    by_class = model.predict_proba(np.vstack([held_out, inner]))
    return FoldScores(*(Scores(part, margin(part)) for part in np.split(by_class, [len(held_out)])))
