import numpy as np
import pytest
from sklearn import metrics as reference
from support import design_of

from emofuse.evaluation import metrics
from emofuse.evaluation.calibration import Detector, confidence_ranks
from emofuse.evaluation.probabilities import ProbabilityCalibrator
from emofuse.evaluation.ridge import fit_ridges
from emofuse.evaluation.scores import Scores, margin


@pytest.mark.parametrize("seed", range(20))
def test_no_speaker_is_on_both_sides_of_any_fold_and_everyone_is_scored_once(seed):
    random = np.random.default_rng(seed)
    speakers = np.repeat(np.arange(12), random.integers(8, 60, 12)).astype(str)
    design = design_of(random.integers(3, size=len(speakers)), speakers, count=random.integers(2, 15), test=["0", "7"])
    for fold in design.folds.values():
        training = speakers[fold.training]
        assert not set(training) & {*speakers[fold.held_out], "0", "7"}
        assert not any(set(training[fitted]) & set(training[scored]) for fitted, scored in fold.inner_splits())
    assert sorted(np.concatenate([fold.held_out for fold in design.folds.values()])) == list(range(len(speakers)))


@pytest.mark.parametrize("seed", range(5))
def test_the_detection_curve_is_scikit_learns_with_ties(seed):
    random = np.random.default_rng(seed)
    wanted = random.random(200) < 0.3
    scores = (wanted + random.normal(size=200)).round(1)
    false_alarms, recall, precision = np.array(metrics.detection_curve(wanted, scores)) / 100
    expected = np.array(reference.roc_curve(wanted, scores, drop_intermediate=False))
    np.testing.assert_allclose([false_alarms, recall], expected[:2, 1:])
    np.testing.assert_allclose(precision, reference.precision_recall_curve(wanted, scores)[0][-2::-1])


@pytest.mark.parametrize("classes", [2, 5])
def test_measures_agree_with_scikit_learn(classes):
    random = np.random.default_rng(classes)
    labels = random.integers(classes, size=300)
    by_class = (np.eye(classes)[labels] + random.normal(size=(300, classes))).round(1)
    predicted = by_class.argmax(axis=1)
    counts = metrics.confusion(labels, predicted, classes)
    assert metrics.uar(counts) == pytest.approx(100 * reference.balanced_accuracy_score(labels, predicted))
    assert metrics.war(counts) == pytest.approx(100 * reference.accuracy_score(labels, predicted))
    assert metrics.macro_f1(counts) == pytest.approx(100 * reference.f1_score(labels, predicted, average="macro"))
    assert metrics.mean_auc(labels, by_class) == pytest.approx(
        100 * reference.roc_auc_score(np.eye(classes)[labels], by_class)
    )


def test_the_2009_papers_confusion_matrix():
    counts = np.array([[1366, 1099], [1110, 4682]])
    assert (round(metrics.uar(counts), 1), round(metrics.war(counts), 1)) == (68.1, 73.2)


def test_tied_confidences_share_their_mean_rank():
    assert list(confidence_ranks(np.array([0, 2, 9]), np.array([0, 0, 0, 2]))) == [0.4, 0.8, 0.9]


def noisy_scores(random, count):
    labels = (random.random(count) < 0.2).astype(int)
    by_class = np.outer(1.5 * labels - 0.75 + random.normal(size=count), [-1, 1])
    return Scores(by_class, margin(by_class)), labels


def test_probabilities_are_those_of_bayes_rule():
    random = np.random.default_rng(0)
    calibrator, (scores, _) = ProbabilityCalibrator.fit(*noisy_scores(random, 20000)), noisy_scores(random, 500)
    # Two unit normals 1.5 apart, of which the second has a fifth of the rows.
    odds = 0.2 / 0.8 * np.exp(1.5 * scores.by_class[:, 1])
    assert calibrator.of(scores)[:, 1] == pytest.approx(odds / (1 + odds), abs=0.02)
    assert calibrator.at_a_tie[1] == pytest.approx(0.2, abs=0.01)
    assert list(scores.predicted) == list(calibrator.of(scores)[:, 1] > calibrator.at_a_tie[1])


def test_a_flawless_record_gives_no_certainty_and_no_evidence_gives_the_shares():
    labels = np.repeat([0, 1, 2], [30, 10, 10])
    calibrator = ProbabilityCalibrator.fit(Scores(np.eye(3)[labels], np.ones(50)), labels)
    sure, silent = calibrator.of(Scores(np.eye(3)[[1, 1]], np.array([1, 0])))
    assert 0.7 < sure[1] < 0.97
    assert list(silent) == [0.6, 0.2, 0.2]


def test_a_detector_keeps_its_false_alarm_rate():
    random = np.random.default_rng(0)
    detector, (scores, labels) = Detector.fit(*noisy_scores(random, 5000), target=1), noisy_scores(random, 20000)
    for percent in (1, 5, 20):
        assert 100 * detector.decide(scores, percent)[labels == 0].mean() == pytest.approx(percent, rel=0.25)


@pytest.mark.parametrize("features", [20, 200])
def test_ridge_agrees_with_scikit_learn(features):
    from sklearn.linear_model import RidgeClassifier
    from sklearn.preprocessing import scale

    random = np.random.default_rng(0)
    rows, labels = random.uniform(size=(90, features)).astype(np.float32), random.choice(3, 90, p=[0.6, 0.3, 0.1])
    scaled = scale(rows.astype(float)) / np.sqrt(features)
    expected = RidgeClassifier(alpha=0.3, class_weight="balanced").fit(scaled, labels).decision_function(scaled)
    np.testing.assert_allclose(2 * fit_ridges(rows, labels, 3, [0.3])[0].raw_scores(rows) - 1, expected, atol=1e-4)
