import re

import numpy as np
import pytest
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator
from support import needs_weka, weka

from emofuse import GainRatioSelector
from emofuse.systems.svm import ensemble
from emofuse.systems.svm.ensemble import Kernel, SvmParameters, fit_ensemble
from emofuse.systems.svm.split import Split


def blobs(count, classes=2, features=12, seed=0):
    random = np.random.default_rng(seed)
    labels = random.choice(classes, count, p=np.arange(classes, 0, -1) / np.arange(classes + 1).sum())
    centres = np.random.default_rng(9).normal(size=(classes, features)) * np.linspace(0, 1.2, features)
    return (centres[labels] + random.normal(size=(count, features))).astype(np.float32), labels


@needs_weka
@pytest.mark.parametrize("classes", [2, 5])
def test_gain_ratios_are_wekas(tmp_path, classes):
    features, labels = blobs(400, classes, features=60)
    features[:, ::3] = features[:, ::3].round()
    printed = weka(tmp_path, features, labels, "weka.attributeSelection.GainRatioAttributeEval", "-i", "data.arff")
    wekas = {
        int(column): float(ratio) for ratio, column in re.findall(r"^ *([\d.]+) +\d+ a(\d+)$", printed, re.MULTILINE)
    }
    ours = GainRatioSelector().fit(features, labels).scores_
    assert ours == pytest.approx([wekas[column] for column in range(60)], abs=6e-5)
    assert 5 < np.count_nonzero(ours) < 60


def test_a_perfect_feature_scores_one_and_ties_keep_their_order():
    labels = np.repeat([0, 1], 20)
    selector = GainRatioSelector(k=2).fit(np.column_stack([np.zeros(40), np.arange(40), np.ones(40)]), labels)
    assert (list(selector.scores_), list(selector.order_), list(selector.get_support())) == (
        [0, 1, 0],
        [1, 0, 2],
        [True, True, False],
    )


def test_the_selector_is_a_scikit_learn_estimator():
    assert "failed" not in {
        result["status"] for result in check_estimator(GainRatioSelector(k=2), on_fail=None, on_skip=None)
    }


@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        (Kernel("rbf", 0.3), {"gamma": 0.3 / 12}),
        (Kernel("polynomial", 3), {"kernel": "poly", "degree": 3, "gamma": 1 / 12, "coef0": 1}),
        (Kernel("linear"), {"kernel": "poly", "degree": 1, "gamma": 1 / 12}),
    ],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_precomputed_kernels_give_libsvms_own_scores(kernel, options, classes):
    (features, labels), (new, _) = blobs(200, classes), blobs(50, classes, seed=1)
    settings = [SvmParameters(Kernel("rbf", 5), 1, "weights"), SvmParameters(kernel, 3, "weights")]
    scores = fit_ensemble(features, labels, classes, settings, 0).scores(new)[1]
    for label in range(classes):
        expected = SVC(C=3, class_weight="balanced", **options).fit(features, labels == label).decision_function(new)
        np.testing.assert_allclose(scores[:, label], expected, atol=0.03)


def test_split_balancing_pairs_every_part_of_the_majority_with_the_whole_minority():
    features, labels = blobs(90)[0], np.repeat([0, 0, 1], 30)
    weights = fit_ensemble(features, labels, 2, [SvmParameters(Kernel("rbf", 1), 1e-6, "split")], 0).weights[0, :, 1]
    # At so low a cost every row is a support vector at the bound, in one machine of two or in both.
    assert weights * 1e6 == pytest.approx(np.where(labels, 1, -0.5))


def test_past_the_largest_kernel_the_parts_average_to_nearly_the_same_machine(monkeypatch):
    (features, labels), (new, _) = blobs(900), blobs(500, seed=1)
    settings = [SvmParameters(Kernel("rbf", 0.3), 1, "weights")]
    whole = fit_ensemble(features, labels, 2, settings, 0).scores(new)[0, :, 1]
    monkeypatch.setattr(ensemble, "LARGEST_KERNEL", 250)
    parts = fit_ensemble(features, labels, 2, settings, 0).scores(new)[0, :, 1]
    assert 0.97 < np.corrcoef(whole, parts)[0, 1] < 1


def test_a_missing_value_is_filled_from_the_training_rows():
    training = np.array([[1, np.nan, 5], [2, np.nan, 5], [9, np.nan, 5], [np.nan, np.nan, 5]], np.float32)
    split = Split(training, np.array([0, 0, 1, 1]), np.array([[np.nan] * 3, [2, 7, 7]]), np.full(3, "g"), ranked=True)
    assert list(split.order) == [0]
    np.testing.assert_array_equal(*split.scored)
