"""The ROC curve, the precision-recall curve and the calibration plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from emofuse.evaluation.calibration import detection_scores
from emofuse.evaluation.intervals import proportion_interval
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
    """Bins of equal size."""
    bins = np.argsort(np.argsort(rows.confidence.to_numpy(), kind="stable")) * BINS // len(rows)
    by_speaker = (rows.label == rows.predicted).groupby([bins, rows.speaker]).agg(["sum", "size"])
    right, low, high = np.transpose([proportion_interval(*own.to_numpy().T) for _, own in by_speaker.groupby(level=0)])
    claimed = 100 * rows.confidence.groupby(bins).mean()
    draw_series(axes, 0, "final", claimed, right, (low, high))
    start = np.nanmin([*claimed, *right, *low])
    axes.plot([start, 100], [start, 100], **CHANCE)  # type: ignore[arg-type]
    axes.set(xlabel="Confidence (%)", ylabel="Right decisions (%)")
