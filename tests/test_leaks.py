"""Nothing that is fitted or chosen sees the speakers that it is scored on."""

import numpy as np
import pandas as pd
import pytest
from support import default_word_classifier, design_of, svm_grid

from emofuse.evaluation.metrics import confusion, uar
from emofuse.evaluation.outcomes import held_out_outcomes
from emofuse.systems.base import Features, VoiceSystem
from emofuse.systems.fitting import fit_system
from emofuse.systems.fusion.early import fuse_early
from emofuse.systems.fusion.headline import fuse
from emofuse.systems.fusion.mlp import fuse_by_mlp
from emofuse.systems.fusion.rank import RankFusion
from emofuse.systems.fusion.stacked import Stack
from emofuse.systems.probe.classifier import LayerProbe
from emofuse.systems.svm.classifier import RankedSvm
from emofuse.systems.words.choice import classify_words
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.sources import WordSource

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SPEAKERS = np.repeat(list("abcdefgh"), 60)
SVM = RankedSvm(svm_grid(feature_counts=[5, 40], costs=[1, 10], gammas=[0.3]), seed=0)


def corpus(seed=0):
    """Labels, and features and words that follow both the label and the speaker."""
    random, speaker = np.random.default_rng(seed), pd.factorize(SPEAKERS)[0]
    labels = (random.random(480) < 0.35).astype(int)
    features = (
        random.normal(size=(480, 60)) + np.outer(labels, np.arange(60) < 6) + random.normal(0, 0.5, (8, 60))[speaker]
    )
    texts = [
        [f"w{word}" for word in random.integers(8 * label, 30, size=4)] + [f"name{who}"]
        for label, who in zip(labels, speaker, strict=True)
    ]
    return labels, features.astype(np.float32), texts


def outcomes(labels, features, texts):
    """Every system's held-out scores and confidences, and the sweep's decisions."""
    design = design_of(labels, SPEAKERS, count=3, test=["h"])
    table, layers = (
        Features(features, [("g", str(column)) for column in range(60)]),
        Features(features.reshape(480, 4, 15)),
    )
    acoustic = fit_system(VoiceSystem((), SVM), table, design, list(design.folds))
    tokens, errors = Tokens.of(texts), pd.DataFrame({1: 1 + labels, 2: 2 - labels})
    source = WordSource({1: Tokens.of(text[:2] for text in texts), 2: tokens}, tokens, errors)
    classifiers = {name: default_word_classifier(name) for name in ("salience", "svm", "dmnb")}
    words = classify_words(design, source, classifiers)
    systems = {
        "acoustic": acoustic.scores,
        "words": words.systems[-1][1],
        "embedding": fit_system(VoiceSystem((), LayerProbe()), layers, design, list(design.folds)).scores,
    }
    parts = list(systems.values())
    systems |= {"fusion": fuse(design, RankFusion, parts[:2])[0], "stacked": fuse(design, Stack, parts)[0]}
    early = fuse_early(design, table, SVM, acoustic.tables["choices"], tokens, classifiers["salience"])
    systems["early"] = early["early"]
    systems["mlp"] = {
        name: fuse_by_mlp(systems["acoustic"][name], systems["words"][name], labels[fold.training], 0)
        for name, fold in design.folds.items()
    }
    every = pd.concat(
        [held_out_outcomes(design, system).assign(system=name) for name, system in systems.items()], ignore_index=True
    )
    return design, every, words.decisions.assign(row=design.ids.get_indexer(words.decisions.id))


@pytest.fixture(scope="module")
def original():
    return outcomes(*corpus())


@pytest.mark.parametrize("fold", ["1", "all"])
def test_a_folds_held_out_labels_change_none_of_its_predictions(original, fold):
    labels, features, texts = corpus()
    rows = original[0].folds[fold].held_out
    labels[rows] = 1 - labels[rows]
    for before, after in zip(original[1:], outcomes(labels, features, texts)[1:], strict=True):
        pd.testing.assert_frame_equal(before[before.row.isin(rows)], after[after.row.isin(rows)], check_exact=True)
        # The other folds train on a dev speaker, but nothing at all trains on a test speaker.
        assert before.equals(after) == (fold == "all")


def test_one_held_out_utterance_changes_no_other_in_its_fold(original):
    labels, features, texts = corpus()
    changed, *others = original[0].folds["1"].held_out
    features[changed], texts[changed] = 1e6, ["never", "seen", "w1"] * 50
    before, after = original[1], outcomes(labels, features, texts)[1]
    pd.testing.assert_frame_equal(before[before.row.isin(others)], after[after.row.isin(others)], atol=1e-5)


def recalls(design, every):
    return every.groupby("system").apply(
        lambda part: uar(confusion(design.labels[part.row], part.predicted.to_numpy(), 2))
    )


def test_every_system_learns_and_is_at_chance_once_labels_are_shuffled_within_each_speaker(original):
    assert recalls(*original[:2]).min() > 65
    shuffled = []
    for seed in range(4):
        labels, features, texts = corpus(seed)
        shuffled.append(
            recalls(
                *outcomes(np.random.default_rng(seed).permuted(labels.reshape(8, 60), axis=1).ravel(), features, texts)[
                    :2
                ]
            )
        )
    assert np.abs(np.mean(shuffled, axis=0) - 50).max() < 4
