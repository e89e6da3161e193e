"""The user's own features, classifiers and scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from support import assert_agrees, checked, demo_manifest, design_of, emofuse, planned, table, write_study

from emofuse import load_model
from emofuse.audio.clips import Clip
from emofuse.corpus.feature_tables import features_of_clips
from emofuse.runtime.errors import InputError
from emofuse.systems.base import Features
from emofuse.systems.own.scikit_learn.fitting import fit_best

MANIFEST = demo_manifest(speakers=5, each=16).drop(columns="transcript")
IS_NEG = (MANIFEST.label == "NEG").to_numpy()
FOLDS = {"count": 2, "inner": 2}
NEIGHBOURS = {
    "features": "smile",
    "classifier": "sklearn.neighbors.KNeighborsClassifier",
    "grid": {"n_neighbors": [1, 9]},
}
FOREST = {
    "features": "acoustic",
    "classifier": "sklearn.ensemble.ExtraTreesClassifier",
    "options": {"n_estimators": 20},
}


def write_smile(folder):
    """As openSMILE's DataFrame saves itself."""
    noise = np.random.default_rng(0).normal(size=(2, len(MANIFEST)))
    columns = {
        "start": pd.Timedelta(0),
        "end": pd.Timedelta(seconds=1.9),
        "F0_sma3nz": 3 * IS_NEG + noise[0],
        "b": noise[1],
    }
    pd.DataFrame({"file": MANIFEST.path} | columns)[::-1].to_csv(folder / "smile.csv", index=False)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """As a user would: first the folds, then scores made on them, then the study."""
    write_smile(folder := tmp_path_factory.mktemp("own"))
    emofuse("run", write_study(folder, MANIFEST, folds=FOLDS), "results/small/tables/folds.csv", cwd=folder)
    folds = table(folder / "results/small", "folds")
    noise = np.random.default_rng(1).normal(0, 0.5, len(folds))
    folds.assign(score_NEG=(folds.label == "NEG") - 0.5 + noise).to_csv(folder / "theirs.csv", index=False)
    systems = {
        "smile": {"features": "smile.csv"},
        "near": NEIGHBOURS,
        "forest": FOREST,
        "theirs": {"scores": "theirs.csv"},
        "bayes": {"features": "acoustic", "classifier": "sklearn.naive_bayes.GaussianNB"},
    }
    emofuse(
        "run",
        write_study(folder, None, folds=FOLDS, systems=systems, robustness=True, augmentation={"copies": 1}),
        cwd=folder,
    )
    return folder / "results/small"


def test_each_is_scored_compared_and_stacked(results):
    own = ["smile", "near", "forest", "theirs", "bayes"]
    scores = table(results, "scores").query("split == 'dev'").set_index("system")
    assert list(scores.index) == ["acoustic", *own, "stacked", "stacked-saved", "final"]
    assert scores.uar[["smile", "near", "stacked"]].min() > 85 > scores.uar["acoustic"]
    assert scores.uar_low.notna().all()
    assert {f"{name} - acoustic" for name in own} < set(table(results, "differences").comparison)
    choices = table(results, "choices").set_index("system")
    assert choices.loc["stacked", [f"weight_{name}" for name in own]].notna().all(axis=None)
    assert choices.options["near"].mode().item() == "n_neighbors=9"
    assert list(table(results, "robustness").system.unique()) == [
        "acoustic",
        "forest",
        "bayes",
        "stacked-saved",
        "final",
    ]
    assert set(table(results, "feature-ranking").feature).isdisjoint(["F0_sma3nz"])


def test_imported_scores_are_taken_as_they_are(results):
    given = pd.read_csv(results.parents[1] / "theirs.csv").query("role == 'held-out'").set_index("id").score_NEG
    found = table(results, "predictions").query("system == 'theirs'").set_index("id")
    assert list(found.score_NEG) == pytest.approx(list(given[found.index]), abs=1e-4)
    assert list(found.predicted == "NEG") == list(given[found.index] > 0)


def test_the_final_system_has_what_new_audio_can_give_and_check_says_why_not_the_rest(results):
    expected = table(results, "predictions").query("system == 'final' and split == 'test'")
    assert_agrees(load_model(results / "model").predict(MANIFEST.path[MANIFEST.split == "test"]), expected)
    said = emofuse("check", results.parents[1] / "study.yaml").stdout
    assert "stacked-saved, of acoustic, forest" in said
    assert "near is scored, but stays out of the default `final`: only a pickle could hold" in said


def test_a_column_of_remarks_is_listed_and_a_word_among_numbers_is_refused(tmp_path):
    own = MANIFEST[["id"]].assign(x=np.random.default_rng(0).normal(size=len(MANIFEST)), remark="checked")
    own.to_csv(tmp_path / "own.csv", index=False)
    assert "Not used:    remark of own.csv" in checked(tmp_path, MANIFEST, systems={"a": {"features": "own.csv"}})
    own.assign(x=["#DIV/0!", *own.x[1:]]).to_csv(tmp_path / "own.csv", index=False)
    with pytest.raises(InputError, match="line 2: '#DIV/0!' is not a number"):
        checked(tmp_path, systems={"a": {"features": "own.csv"}})


def test_held_out_scores_alone_are_taken_with_a_warning(tmp_path):
    MANIFEST[["id"]].assign(p_NEG=0.5).to_csv(tmp_path / "theirs.csv", index=False)
    notes = planned(tmp_path, MANIFEST, systems={"theirs": {"scores": "theirs.csv"}}).lineup.notes
    assert set(notes) == {"theirs", "stacked"}
    MANIFEST[["id"]].assign(p_NEG=0.5)[1:].to_csv(tmp_path / "theirs.csv", index=False)
    with pytest.raises(InputError, match="1 have no row: s01-01"):
        checked(tmp_path, systems={"theirs": {"scores": "theirs.csv"}})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"systems": {"a": {"features": "acustic"}}}, "Did you mean 'acoustic'"),
        ({"systems": {"a": {"features": "gone/smile.csv"}}}, "there is no such table of features"),
        ({"systems": {"words": {"features": "acoustic"}}}, "that of a built-in system"),
        ({"systems": {"acoustic": {"features": "smile.csv"}}}, "has a system named acoustic already"),
        (
            {"systems": {"a": FOREST | {"classifier": "forest"}}},
            "needs a `classifier` that is named by its import path",
        ),
        ({"systems": {"a": FOREST | {"classifier": "sklearn.svm.SVR"}}}, "is not a scikit-learn classifier"),
        ({"systems": {"a": FOREST | {"options": {"trees": 3}}}}, "unexpected keyword argument 'trees'"),
        ({"systems": {"a": FOREST | {"grid": {"max_depth": [2, -1]}}}}, "max_depth"),
        ({"systems": {"a": FOREST | {"options": {"class_weight": {"neg": 2}}}}}, "there is no class 'neg'"),
        ({"systems": {"a": NEIGHBOURS | {"features": "acoustic"}}, "final": "stacked"}, "a cannot be saved"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, settings, message):
    write_smile(tmp_path)
    with pytest.raises(InputError, match=message):
        checked(tmp_path, MANIFEST, **settings)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(), LinearSVC(), LinearDiscriminantAnalysis(), RandomForestClassifier(10, random_state=0)],
    ids=lambda each: type(each).__name__,
)
def test_what_is_kept_as_arrays_decides_as_scikit_learn_does(estimator, classes):
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=400)
    features = (random.normal(size=(400, 6)) + np.outer(labels, np.arange(6) < 2)).astype(np.float32)
    design = design_of(labels, np.repeat(list("abcde"), 80), test=["e"])
    fold = design.folds["all"]
    fitted = fit_best([estimator], [], features, design, fold).fitted
    scaled = fitted.estimator.scaler.standardised(features)
    expected = clone(estimator).fit(scaled[fold.training], labels[fold.training]).predict(scaled)
    assert fitted.estimator.live is None
    assert list(fitted.estimator.raw_scores(features).argmax(axis=1)) == list(expected)
    assert np.exp(fitted.scores(Features(features)).by_class).sum(axis=1) == pytest.approx(1)


CLIPS = [
    Clip("a", "/data/s1/call.wav", 0, 1.5),
    Clip("b", "/data/s1/call.wav", 2, 62.25),
    Clip("c", "/data/s2/call.wav"),
]


@pytest.mark.parametrize(
    "text",
    [
        "file,start,end,x\n/old/s2/call.wav,0 days,0 days 00:00:03,3\n"
        "s1/call.wav,0 days 00:00:02,0 days 00:01:02.250000,2\ns1/call.wav,0 days 00:00:00,0 days 00:00:01.500000,1\n",
        "File;Start;End;x\ns1\\call.wav;0;1,5;1\ns1\\call.wav;2;62,25;2\ns1\\call.wav;70;71;9\ns2\\call.wav;;;3\n",
        "name;frameTime;x\n'a';0.0;1\n'b';0.0;2\n'c';0.0;3\n",
    ],
)
def test_opensmiles_rows_find_their_utterances(tmp_path, text):
    (tmp_path / "smile.csv").write_text(text)
    assert features_of_clips(tmp_path / "smile.csv", CLIPS, None).to_dict() == {"x": {"a": 1, "b": 2, "c": 3}}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("s2/call.wav,0,0.02,1\ns2/call.wav,0.01,0.03,1", "line 3: 'c' has a row already"),
        ("call.wav,0,1.5,1", "3 utterances have no row"),
        ("s1/call.wav,0,1.7,1", "have no row: a, b, c"),
    ],
)
def test_frames_namesakes_and_other_cuts_are_refused(tmp_path, rows, message):
    (tmp_path / "smile.csv").write_text(f"file,start,end,x\n{rows}\n")
    with pytest.raises(InputError, match=message):
        features_of_clips(tmp_path / "smile.csv", CLIPS, None)
