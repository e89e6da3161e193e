"""Fusion and the report's claims, on simulated scores whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from emofuse.evaluation.metrics import confusion_by_group, uar_of_scores
from emofuse.evaluation.scores import FoldScores, Scores, margin
from emofuse.report.answer import answer_table, lowest_sufficient_beam
from emofuse.systems.fusion.mlp import fuse_by_mlp
from emofuse.systems.fusion.rank import RankFusion
from emofuse.systems.fusion.stacked import Stack


def subsystem(random, labels, separation, scale=1.0):
    by_class = scale * np.outer(separation * (labels - 0.5) + random.normal(size=len(labels)), [-1, 1])
    return Scores(by_class, margin(by_class))


def gains(separations, seeds=40):
    """For each method, its UAR less that of the better subsystem, with 500 training utterances, for each seed."""
    found = {"rank": [], "stacked": [], "mlp": []}
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        labels, new_labels = ((random.random(count) < 1 / 3).astype(int) for count in (500, 4000))
        inner, new = (
            [subsystem(random, each, *system) for system in zip(separations, (1, 30), strict=True)]
            for each in (labels, new_labels)
        )
        fused = {
            "rank": RankFusion.fit(inner, labels).scores(new),
            "stacked": Stack.fit(inner, labels).scores(new),
            "mlp": fuse_by_mlp(*map(FoldScores, new, inner), labels, 0).held_out,
        }
        for method, scores in fused.items():
            found[method].append(
                uar_of_scores(new_labels, scores.by_class)
                - max(uar_of_scores(new_labels, each.by_class) for each in new)
            )
    print(
        separations,
        {method: (np.mean(each).round(2).item(), np.min(each).round(2).item()) for method, each in found.items()},
    )
    return {method: np.array(each) for method, each in found.items()}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_fusion_beats_two_independent_partly_informed_subsystems():
    # The best possible gain is Phi(sqrt(1.5^2 + 1.2^2) / 2) - Phi(1.5 / 2), which is 5.8 points.
    for method, gain in gains((1.5, 1.2)).items():
        assert gain.min() > 2, method
        assert 4.8 < gain.mean() < 6, method


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("separations", [(2.0, 0.0), (0.0, 2.0)])
def test_a_subsystem_that_knows_nothing_does_not_drag_fusion_down(separations):
    found = gains(separations)
    assert min(found["rank"].mean(), found["stacked"].mean()) > -0.4


def test_the_more_confident_system_decides():
    fusion = RankFusion(np.array([[1, 2, 3, 4], [10, 20, 30, 40]]), word_share=0.5)
    voice, words = (
        Scores(np.array([[1, 0]] * 3), np.array([4, 1, 2])),
        Scores(np.array([[0, 1]] * 3), np.array([30, 20, 20])),
    )
    assert list(fusion.scores([voice, words]).predicted) == [0, 1, 0]


def curve(accuracies, speakers=40, each=200):
    """Counts by speaker for each beam. An utterance that is right at one accuracy is right at any higher one."""
    random = np.random.default_rng(0)
    labels, draws = random.integers(2, size=speakers * each), random.random(speakers * each)
    groups = np.repeat(np.arange(speakers), each)
    return {
        beam: confusion_by_group(
            labels, np.where((draws + random.normal(0, 0.05, len(draws))) < accuracy, labels, 1 - labels), 2, groups
        )
        for beam, accuracy in enumerate(accuracies, start=1)
    }


@pytest.mark.parametrize(
    ("counts", "reference", "verdict", "beam"),
    [
        (curve([0.55, 0.68, 0.745, 0.75]), None, "found", 3),
        (curve([0.75, 0.60, 0.75, 0.75]), None, "found", 3),
        (curve([0.55, 0.75]), None, "found", 2),
        (curve([0.75, 0.75]), None, "every beam suffices", 1),
        (curve([0.5, 0.5]), None, "no emotion shown in the words", np.nan),
        (curve([0.6, 0.6]), curve([0.5])[1], "no emotion shown in the words", np.nan),
        (curve([0.8, 0.8], speakers=4, each=60), None, "too few speakers", np.nan),
        (curve([0.8, 0.8], speakers=1), None, "too few speakers", np.nan),
    ],
)
def test_the_answer(counts, reference, verdict, beam):
    assert lowest_sufficient_beam(counts, reference, margin=3) == (verdict, pytest.approx(beam, nan_ok=True))


NO_ACCURACY = pd.DataFrame(columns=["recogniser", "beam", "split", "wa"])


def test_recognisers_are_held_against_the_references():
    *swept, poor, good, best = curve([0.6, 0.745, 0.748, 0.65, 0.745, 0.75]).values()
    sources = {"swept": dict(enumerate(swept, 1)), "poor": {np.inf: poor}, "good": {np.inf: good}}
    words = {(name, "dev"): own for name, own in (sources | {"reference": {np.inf: best}}).items()}
    answer = answer_table(words, {}, NO_ACCURACY, 3).set_index("recogniser")
    assert answer.words_suffice.to_dict() == {"swept": "yes", "poor": "not shown", "good": "yes"}
    assert (answer.words_beam["swept"], set(answer.against)) == (2, {"reference"})
    del words["reference", "dev"]
    answer = answer_table(dict(sorted(words.items(), key=lambda item: item[0][0] != "poor")), {}, NO_ACCURACY, 3)
    assert list(answer.words_suffice) == ["not shown", "yes", "yes"]


def test_of_many_recognisers_that_just_fail_few_studies_pass_any():
    """Each loses exactly the margin. Uncorrected, one of 20 would pass in about 40% of studies."""
    random, passed = np.random.default_rng(0), []

    def counts(right):
        return np.eye(2, dtype=int) * right[..., None] + (1 - np.eye(2, dtype=int)) * (100 - right[..., None])

    for _ in range(100):
        best = random.binomial(100, 0.8, (15, 2))
        words = {(str(name), "dev"): {np.inf: counts(random.binomial(best, 1 - 3 / 80))} for name in range(20)}
        answer = answer_table(words | {("reference", "dev"): {np.inf: counts(best)}}, {}, NO_ACCURACY, 3)
        passed.append((answer.words_suffice == "yes").any())
    assert np.mean(passed) <= 0.08


@pytest.mark.parametrize("method", [Stack, RankFusion])
def test_words_that_say_nothing_leave_the_decision_to_the_voice(method):
    random = np.random.default_rng(0)
    labels = (random.random(2000) < 0.2).astype(int)
    voice, words = subsystem(random, labels, 1), subsystem(random, labels, 3)
    fusion = method.fit([voice, words], labels)
    first, second = (
        fusion.scores([voice, Scores(np.tile(row, (2000, 1)), np.zeros(2000))]) for row in ([9, 0], [0, 9])
    )
    np.testing.assert_array_equal(first.by_class, second.by_class)
    assert np.mean(first.predicted == voice.predicted) > 0.97
