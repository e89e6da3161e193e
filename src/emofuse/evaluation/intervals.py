"""95% intervals with the speaker as the unit. Counts are confusion matrices, one for each speaker.

A measure's variance comes from a jackknife over speakers. Its interval is then Clopper and Pearson's exact one, for as
many independent trials as would vary that much, and for no more than there are (Korn and Graubard 1998).
"""

from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, stdtrit

from emofuse.evaluation.metrics import macro_f1, uar

Measure = Callable[[np.ndarray], np.ndarray]
Estimate = tuple[float, float, float]  # a value in percent, and its bounds; one speaker gives no bounds

TAIL = 0.025
UNSEEN = 3  # what happened to none of n utterances may still happen to 3 in n


def uar_interval(by_speaker: np.ndarray) -> Estimate:
    return _interval(by_speaker, uar, _balanced_trials(by_speaker))


def macro_f1_interval(by_speaker: np.ndarray) -> Estimate:
    return _interval(by_speaker, macro_f1, _balanced_trials(by_speaker))


def war_interval(by_speaker: np.ndarray) -> Estimate:
    return proportion_interval(by_speaker.trace(axis1=1, axis2=2), by_speaker.sum(axis=(1, 2)))


def proportion_interval(hits: np.ndarray, trials: np.ndarray) -> Estimate:
    """The share of `trials` that are `hits`, from each speaker's counts."""
    if not trials.any():
        return np.nan, np.nan, np.nan
    by_speaker = np.column_stack([hits, trials])[trials > 0]
    return _interval(by_speaker, lambda sums: 100 * sums[..., 0] / sums[..., 1], trials.sum())


def paired_difference(first: np.ndarray, second: np.ndarray, comparisons: int = 1) -> Estimate:
    """UAR of the first system less that of the second, on the same speakers: the jackknife with t quantiles.

    A few speakers may agree exactly by chance, so it is no narrower than UNSEEN utterances of the rarest class make it.
    It is widened by Bonferroni's rule to hold for so many `comparisons` at once.
    """

    def difference(counts: np.ndarray) -> np.ndarray:
        return uar(counts[..., 0, :, :]) - uar(counts[..., 1, :, :])

    both, sizes = np.stack([first, second], axis=1), _class_sizes(first)
    value = float(difference(both.sum(axis=0)))
    if len(both) < 2:
        return value, np.nan, np.nan
    reach = stdtrit(len(both) - 1, 1 - TAIL / comparisons) * np.sqrt(_jackknife_variance(both, difference))
    reach = float(max(reach, 100 * UNSEEN / (len(sizes) * sizes.min())))
    return value, value - reach, value + reach


def _interval(by_speaker: np.ndarray, measure: Measure, trials: float) -> Estimate:
    value = float(measure(by_speaker.sum(axis=0)))
    if len(by_speaker) < 2:
        return value, np.nan, np.nan
    share, variance = value / 100, _jackknife_variance(by_speaker, measure) / 100**2
    if variance > 1e-12:
        few_speakers = (stdtrit(max(trials, len(by_speaker)) - 1, TAIL) / stdtrit(len(by_speaker) - 1, TAIL)) ** 2
        trials = min(trials, share * (1 - share) / variance * few_speakers)
    low = betaincinv(share * trials, (1 - share) * trials + 1, TAIL) if share > 0 else 0
    high = betaincinv(share * trials + 1, (1 - share) * trials, 1 - TAIL) if share < 1 else 1
    return value, float(100 * low), float(100 * high)


def _jackknife_variance(by_speaker: np.ndarray, measure: Measure) -> float:
    return float((len(by_speaker) - 1) * measure(by_speaker.sum(axis=0) - by_speaker).var())


def _balanced_trials(by_speaker: np.ndarray) -> float:
    """A mean over classes varies as one proportion of this many trials does. A rare class makes them few."""
    sizes = _class_sizes(by_speaker)
    return float(len(sizes) ** 2 / np.sum(1 / sizes))


def _class_sizes(by_speaker: np.ndarray) -> np.ndarray:
    sizes = by_speaker.sum(axis=(0, 2))
    return sizes[sizes > 0]
