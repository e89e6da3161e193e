"""The ROC curve, the precision-recall curve and the calibration plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import betaincinv

from emofuse.evaluation.calibration import detection_scores
from emofuse.evaluation.metrics import detection_curve
from emofuse.report.style import COLOURS, DASHES, draw_series, drawable, new_figure

BINS = 6
CHANCE = {"color": "0.45", "linestyle": ":", "linewidth": 1}


def detection_figure(predictions: pd.DataFrame, target: str) -> Figure:
    """`predictions` are those of one split. The final system is drawn with the two subsystems of the papers."""
    figure, (roc, precise, calibration) = new_figure(3)
    scores = [name for name in predictions if name.startswith("score_")]
    shown = [name for name in ("final", "acoustic", "words") if name in set(predictions.system)]
    for number, system in enumerate(shown):
        rows = predictions[predictions.system == system]
        detection, wanted = (
            detection_scores(rows[scores].to_numpy(float), scores.index(f"score_{target}")),
            rows.label == target,
        )
        style = {"color": COLOURS[number], "linestyle": DASHES[number], "linewidth": 1.3}
        if wanted.any() and not wanted.all():
            false_alarms, recall, precision = detection_curve(wanted.to_numpy(), detection)
            roc.plot(np.append(0, false_alarms), np.append(0, recall), label=system, **style)  # type: ignore[arg-type]
            precise.plot(recall, precision, **style)  # type: ignore[arg-type]
    _calibration(calibration, predictions[predictions.system == "final"])
    roc.plot([0, 100], [0, 100], label="chance, or perfect calibration", **CHANCE)  # type: ignore[arg-type]
    precise.axhline(100 * wanted.mean(), **CHANCE)  # type: ignore[arg-type]
    roc.set(xlabel="False alarms (%)", ylabel=drawable(f"Recall of {target} (%)"))
    precise.set(xlabel="Recall (%)", ylabel="Precision (%)", ylim=(0, 104))
    return figure


def _calibration(axes: Axes, rows: pd.DataFrame) -> None:
    """Bins of equal size. The band treats utterances as independent, so it is on the narrow side."""
    bins = np.argsort(np.argsort(rows.confidence.to_numpy(), kind="stable")) * BINS // len(rows)
    grouped = rows.assign(right=rows.label == rows.predicted).groupby(bins)
    right, count, claimed = grouped.right.sum(), grouped.size(), 100 * grouped.confidence.mean()
    low, high = (100 * betaincinv(right + 0.5, count - right + 0.5, level) for level in (0.025, 0.975))
    draw_series(axes, 0, "final", claimed, 100 * right / count, (low, high))
    start = min(claimed.min(), low.min())
    axes.plot([start, 100], [start, 100], **CHANCE)  # type: ignore[arg-type]
    axes.set(xlabel="Confidence (%)", ylabel="Right decisions (%)")
