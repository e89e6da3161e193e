"""A system's held-out decisions with calibrated confidences."""

import pandas as pd

from emofuse.evaluation.calibration import ConfidenceCalibrator
from emofuse.evaluation.design import Design
from emofuse.evaluation.metrics import nce
from emofuse.evaluation.scores import SystemScores


def held_out_outcomes(design: Design, system: SystemScores) -> pd.DataFrame:
    """For each held-out decision: split, fold, row, predicted, confidence (a probability), and score0 onwards."""
    parts = []
    for name, scores in system.items():
        fold = design.folds[name]
        columns = {"split": fold.split, "fold": name, "row": fold.held_out, "predicted": scores.held_out.predicted}
        columns["confidence"] = ConfidenceCalibrator.fit(scores.inner, design.labels[fold.training]).of(scores.held_out)
        parts.append(pd.DataFrame(columns).join(pd.DataFrame(scores.held_out.by_class).add_prefix("score")))
    return pd.concat(parts, ignore_index=True)


def nce_by_split(design: Design, outcomes: pd.DataFrame) -> dict[str, float]:
    return {
        split: nce(part.predicted.to_numpy() == design.labels[part.row], part.confidence.to_numpy())
        for split, part in outcomes.groupby("split")
    }
