"""A system's held-out decisions with calibrated confidences."""

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.metrics import nce
from emofuse.evaluation.probabilities import ProbabilityCalibrator
from emofuse.evaluation.scores import SystemScores


def held_out_outcomes(design: Design, system: SystemScores) -> pd.DataFrame:
    """For each held-out decision: split, fold, row, predicted, confidence, and score0 and p0 onwards."""
    parts = []
    for name, scores in system.items():
        fold, predicted = design.folds[name], scores.held_out.predicted
        chances = ProbabilityCalibrator.fit(scores.inner, design.labels[fold.training]).of(scores.held_out)
        columns = {"split": fold.split, "fold": name, "row": fold.held_out, "predicted": predicted}
        columns["confidence"] = chances[np.arange(len(predicted)), predicted]
        by_class = [pd.DataFrame(scores.held_out.by_class).add_prefix("score"), pd.DataFrame(chances).add_prefix("p")]
        parts.append(pd.DataFrame(columns).join(by_class))
    return pd.concat(parts, ignore_index=True)


def nce_by_split(design: Design, outcomes: pd.DataFrame) -> dict[str, float]:
    return {
        split: nce(part.predicted.to_numpy() == design.labels[part.row], part.confidence.to_numpy())
        for split, part in outcomes.groupby("split")
    }
