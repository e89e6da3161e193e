"""What the final system does as a detector of one class."""

import numpy as np
import pandas as pd

from emofuse.evaluation.calibration import Detector
from emofuse.evaluation.design import Design
from emofuse.evaluation.intervals import Estimate, proportion_interval
from emofuse.evaluation.metrics import confusion_by_group
from emofuse.evaluation.scores import SystemScores

FALSE_ALARM_PERCENTS = (1, 2, 5, 10, 20)
RATIOS = {"false_alarms": ((0, 1), (0, 0)), "recall": ((1, 1), (1, 0)), "precision": ((1, 1), (0, 1))}  # a / (a + b)


def operating_points(design: Design, final: SystemScores, target: str) -> pd.DataFrame:
    """Each fold sets its threshold on its training speakers. This is what those thresholds did on the others."""
    index = design.classes.index(target)
    detectors = {
        name: Detector.fit(final[name].inner, design.labels[fold.training], index)
        for name, fold in design.folds.items()
    }
    rows = []
    for split in ("dev", "test"):
        folds = [fold for fold in design.folds.values() if fold.split == split and len(fold.held_out)]
        for percent in FALSE_ALARM_PERCENTS if folds else ():
            own = np.concatenate([fold.held_out for fold in folds])
            alarms = np.concatenate(
                [detectors[fold.name].decide(final[fold.name].held_out, percent) == index for fold in folds]
            )
            counts = confusion_by_group(
                (design.labels[own] == index).astype(int), alarms.astype(int), 2, design.speakers[own]
            )
            row: dict[str, object] = {"split": split, "label": target, "aimed_at": percent}
            for name, cells in RATIOS.items():
                row |= zip((name, f"{name}_low", f"{name}_high"), _ratio(counts, *cells), strict=True)
            rows.append(row)
    return pd.DataFrame(rows)


def _ratio(counts: np.ndarray, part: tuple[int, int], rest: tuple[int, int]) -> Estimate:
    return proportion_interval(counts[:, *part], counts[:, *part] + counts[:, *rest])
