"""Each interval against a closed form, and its coverage by simulation. With `-s`, the coverage is printed."""

import numpy as np
import pytest
from scipy import stats

from emofuse.evaluation import metrics
from emofuse.evaluation.intervals import (
    macro_f1_interval,
    paired_difference,
    proportion_interval,
    uar_interval,
    war_interval,
)

TRIALS = 1000
# Speakers; each one's utterances of each class; each class's mean recall; how alike the speakers are.
STUDIES = {
    "usual": (10, [40, 14], [0.8, 0.7], 15),
    "nearly flawless": (10, [40, 13], [0.99, 0.96], 30),
    "a rare class": (12, [60, 30, 1], [0.9, 0.8, 0.6], 15),
    "few speakers": (4, [30, 10], [0.85, 0.6], 15),
    "many who differ": (50, [130, 65], [0.75, 0.65], 5),
}


def ratio(hits, misses):
    return lambda counts: proportion_interval(counts[:, *hits], counts[:, *hits] + counts[:, *misses])


INTERVALS = {
    "UAR": uar_interval,
    "WAR": war_interval,
    "macro-F1": macro_f1_interval,
    "recall": lambda counts: uar_interval(
        (counts * (np.arange(counts.shape[1]) == 1)[:, None])[counts[:, 1].any(axis=1)]
    ),
    "precision": ratio((1, 1), (0, 1)),
    "false alarms": ratio((0, 1), (0, 0)),
}


def confusions(sizes, right):
    """A class's errors go to the first class, and that one's to the second."""
    classes = np.arange(sizes.shape[1])
    counts = np.zeros((len(sizes), len(classes), len(classes)), right.dtype)
    counts[:, classes, classes], counts[:, classes, (classes == 0).astype(int)] = right, sizes - right
    return counts


@pytest.mark.parametrize("study", STUDIES)
def test_every_interval_covers_the_truth_at_its_stated_rate(study):
    speakers, each, recalls, likeness = map(np.array, STUDIES[study])
    random, expected = np.random.default_rng(0), confusions(each[None], (each * recalls)[None])[0]
    truths = [metrics.uar(expected), metrics.war(expected), metrics.macro_f1(expected), 100 * recalls[1]]
    truths += [100 * expected[1, 1] / expected[:2, 1].sum(), 100 * (1 - recalls[0]), 10 * recalls.mean()]
    bounds = []
    for _ in range(TRIALS):
        sizes = random.poisson(each * random.gamma(8, 1 / 8, (speakers, 1)))
        own = random.beta(likeness * recalls, likeness * (1 - recalls), sizes.shape)
        first, worse = (
            confusions(sizes, random.binomial(sizes, own * factor))
            for factor in (1, random.uniform(0.8, 1, (speakers, 1)))
        )
        bounds.append([*(interval(first) for interval in INTERVALS.values()), paired_difference(first, worse)])
    _, low, high = np.moveaxis(bounds, 2, 0)
    coverage = 100 * np.mean((low <= truths) & (truths <= high), axis=0)
    print(study, dict(zip([*INTERVALS, "paired UAR"], coverage.round(1).tolist(), strict=True)))
    assert coverage.min() > 92
    if study in ("usual", "many who differ"):
        assert coverage.max() < 98


@pytest.mark.parametrize(("hits", "trials"), [([2] * 4, [2] * 4), ([0] * 3, [5] * 3), ([3] * 5, [4] * 5)])
def test_speakers_who_agree_give_the_exact_binomial_interval(hits, trials):
    exact = stats.binomtest(sum(hits), sum(trials)).proportion_ci()
    assert proportion_interval(np.array(hits), np.array(trials))[1:] == pytest.approx(100 * np.array(exact))


def test_a_rare_class_widens_the_interval_of_uar_but_not_that_of_war():
    counts = np.array([[[45, 5, 0], [4, 36, 0], [0, 0, 1]]] * 5)
    assert uar_interval(counts)[1] < 82
    assert war_interval(counts)[1:] == pytest.approx((87.0, 92.7), abs=0.1)


def test_speakers_who_agree_exactly_do_not_give_certainty():
    flawless = np.array([[[2, 0], [0, 2]]] * 2)
    assert uar_interval(flawless) == macro_f1_interval(flawless) == pytest.approx((100, 100 * 0.025 ** (1 / 8), 100))
    assert paired_difference(flawless, flawless) == (0, -37.5, 37.5)


def test_one_speaker_gives_no_interval():
    for interval in INTERVALS.values():
        assert list(np.isnan(interval(np.array([[[8, 2], [3, 7]]])))) == [False, True, True]
