"""Simulated recognition errors, for corpora that have no audio."""

import numpy as np
import pandas as pd

from emofuse.digests import digest
from emofuse.recognition.hypotheses import Hypothesis

REDRAWS = 4  # a substitute is drawn again while it is the same word


def simulate(
    references: pd.DataFrame, accuracy: float, deletions: float, insertions: float, seed: int
) -> list[Hypothesis]:
    """Corrupt each word independently. Wrong words are drawn from the references by their frequency.

    An utterance draws the same random numbers at every accuracy, so a lower accuracy only adds errors.
    """
    errors = 1 - accuracy / 100
    pool = sorted(" ".join(references.text).split())
    hypotheses = []
    for name, text in zip(references.id, references.text, strict=True):
        said = text.split()
        draws = np.random.default_rng([seed, int(digest(name), 16)]).random((len(said), 4 + REDRAWS))
        heard = []
        for word, (harm, kind, extra, inserted, *substitutes) in zip(said, draws.tolist(), strict=True):
            if harm >= errors * (1 - insertions):
                heard.append(word)
            elif kind * (1 - insertions) >= deletions:
                others = (pool[int(draw * len(pool))] for draw in substitutes)
                heard.append(next((other for other in others if other != word), word))
            if extra < errors * insertions:
                heard.append(pool[int(inserted * len(pool))])
        hypotheses.append(Hypothesis(name, heard, [1.0] * len(heard), [np.nan] * len(heard), [np.nan] * len(heard)))
    return hypotheses
