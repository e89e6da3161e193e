"""95% intervals with the speaker as the unit: a jackknife over speakers, with t quantiles."""

from collections.abc import Callable

import numpy as np
from scipy.special import stdtrit

from emofuse.evaluation.metrics import uar

Measure = Callable[[np.ndarray], np.ndarray]
LEVEL = 0.95


def interval(by_speaker: np.ndarray, measure: Measure = uar) -> tuple[float, float, float]:
    """The measure of the pooled counts, and its lower and upper bounds. One speaker gives no bounds."""
    total = by_speaker.sum(axis=0)
    value, reach = float(measure(total)), _half_width(by_speaker, measure)
    return value, float(np.maximum(value - reach, 0)), float(np.minimum(value + reach, 100))


def paired_difference(first: np.ndarray, second: np.ndarray) -> tuple[float, float, float]:
    """UAR of the first system less that of the second, on the same speakers, with its bounds."""

    def difference(counts: np.ndarray) -> np.ndarray:
        return uar(counts[..., 0, :, :]) - uar(counts[..., 1, :, :])

    both = np.stack([first, second], axis=1)
    value, reach = float(difference(both.sum(axis=0))), _half_width(both, difference)
    return value, value - reach, value + reach


def _half_width(by_speaker: np.ndarray, measure: Measure) -> float:
    speakers = len(by_speaker)
    if speakers < 2:
        return np.nan
    without_each = measure(by_speaker.sum(axis=0) - by_speaker)
    jackknife = stdtrit(speakers - 1, (1 + LEVEL) / 2) * np.sqrt((speakers - 1) * without_each.var())
    # A few speakers may agree exactly, yet what happened to none of n utterances may still happen to 3 in n.
    sizes = by_speaker.sum(axis=(0, -1))
    sizes = sizes.reshape(-1, sizes.shape[-1])[0]
    return float(np.maximum(jackknife, 300 / (np.count_nonzero(sizes) * sizes[sizes > 0].min())))
