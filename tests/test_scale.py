"""What keeps a large corpus routine: its plan, and the bounds on the SVM."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import DEMO, ROOT, corpus_of, demo_manifest, design_of, emofuse, planned, svm_grid, write_study

from emofuse.corpus.shards import split_into_shards
from emofuse.evaluation.metrics import uar_of_scores
from emofuse.evaluation.sampling import sampled
from emofuse.planning.plan import Plan
from emofuse.runtime.digests import folder_digest
from emofuse.systems.base import Features
from emofuse.systems.probe import fitting as probe_fitting
from emofuse.systems.svm import search, split
from emofuse.systems.svm.ensemble import fit_ensemble
from emofuse.systems.svm.experiments import run_experiments


def clips(speaker, count):
    return [{"id": f"{speaker}-{number}", "speaker": str(speaker), "seconds": 2} for number in range(count)]


@pytest.mark.parametrize("sizes", [[16_000], [3] * 5000, [9000] + [3] * 2000, [1000] * 6 + [5] * 140, [320] * 51])
def test_shards_follow_the_audio_and_most_outlive_a_new_speaker(sizes):
    corpus = [clip for speaker, count in enumerate(sizes) for clip in clips(speaker, count)]
    before, after = (
        {tuple(clip["id"] for clip in shard) for shard in split_into_shards(each, 1800)}
        for each in (corpus, corpus + clips("new", 20))
    )
    assert sorted(name for shard in before for name in shard) == sorted(clip["id"] for clip in corpus)
    assert max(map(len, before)) <= 900
    assert len(before) < 2 * len(corpus) / 900
    assert len(before - after) <= 1


@pytest.mark.parametrize(("utterances", "jobs"), [(50, 1), (535, 1), (2000, 3), (9959, 11)])
def test_every_fold_is_in_one_job(tmp_path, utterances, jobs):
    folds = [*map(str, range(1, 11)), "all"]
    plan = planned(tmp_path, demo_manifest())
    facts = replace(plan.facts, folds=tuple(folds), training_utterances=utterances)
    batches = Plan(plan.study, replace(plan.corpus, facts=facts)).fold_batches()
    assert [fold for batch in batches.values() for fold in batch] == folds
    assert len(batches) == jobs


@pytest.mark.parametrize("seed", range(10))
def test_a_sample_keeps_the_share_of_each_class_and_loses_none(seed):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(range(4), [random.integers(500, 900), 300, 40, 1]))
    counts = np.bincount(labels[sampled(labels, 100, seed)], minlength=4)
    assert counts.all()
    assert counts == pytest.approx(100 * np.bincount(labels) / len(labels), abs=2)
    assert list(sampled(labels, 5000, seed)) == list(range(len(labels)))


def test_a_bounded_search_fits_on_no_more_rows_than_stated_and_loses_little(monkeypatch):
    random = np.random.default_rng(0)
    labels = (random.random(2400) < 0.35).astype(int)
    features = (random.normal(size=(2400, 30)) + np.outer(labels, np.arange(30) < 5)).astype(np.float32)
    design = design_of(labels, np.repeat(list("abcdefgh"), 300), test=["g", "h"])
    fold, settings = design.folds["all"], svm_grid(feature_counts=[2, 5, 30])
    rows = []

    def counted(points, *others):
        rows.append(len(points))
        return fit_ensemble(points, *others)

    def recall():
        found = search.FoldSearch(search.fixed_features(features), np.full(30, "g"), design, fold, settings, 0)
        return found, uar_of_scores(labels[fold.held_out], found.scores(found.chosen()).held_out.by_class)

    exact = recall()[1]
    monkeypatch.setattr(split, "fit_ensemble", counted)
    for name, bound in (("MOST_ROWS", 1000), ("CHOOSING_ROWS", 300), ("ROUGH_ROWS", 100)):
        monkeypatch.setattr(search, name, bound)
    found, bounded = recall()
    assert np.round(rows, -1).tolist() == [300] * 12 + [1000] * 4  # the candidates, then the choice
    assert bounded == pytest.approx(exact, abs=2)
    rows.clear()
    run_experiments(found, design)
    assert set(np.round(rows, -1)) == {100, 1000}


def test_the_synthetic_corpus_repeats_and_is_read_as_aibo(tmp_path):
    for name in "ab":
        command = [sys.executable, ROOT / "benchmarks/synthetic_aibo.py", tmp_path / name]
        subprocess.run([*command, "--utterances", "120", "--speakers", "9"], check=True)
    assert folder_digest(tmp_path / "a") == folder_digest(tmp_path / "b")
    corpus = corpus_of(tmp_path, path="a")
    assert (corpus.layout, len(corpus.transcripts), corpus.labels.speaker.nunique()) == ("FAU Aibo", 120, 9)
    assert not corpus.audio.telephone.any()


def test_the_scheduler_wakes_about_once_a_job(tmp_path):
    recognisers = {"demo": {"vosk": str(DEMO / "vosk")}}
    study = write_study(tmp_path, demo_manifest(speakers=5, each=6), recognisers=recognisers, shard_minutes=0.1)
    done = emofuse(
        "run", study, "results/small/hypotheses/demo/beam-4.parquet", "--cores", 1, "--verbose", cwd=tmp_path
    )
    jobs = done.stderr.count("Finished jobid")
    assert 15 < jobs <= done.stderr.count("Resources before job selection") <= jobs + 3


def test_a_probe_that_is_chosen_on_a_sample_finds_the_telling_layers_and_learns_from_all_rows(monkeypatch):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=3000)
    layers = random.normal(size=(3000, 9, 20)).astype(np.float32)
    layers[:, 5:] += 0.2 * labels[:, None, None]
    design = design_of(labels, np.arange(3000) % 12, count=2)
    fold, found = design.folds["1"], []
    for most in (3000, 300):
        monkeypatch.setattr(probe_fitting, "MOST_SEARCH_ROWS", most)
        fit = probe_fitting.fit_probe(layers, design, fold, seed=0)
        assert fit.choices["layers"] == "4 to 8"
        found.append(uar_of_scores(labels[fold.held_out], fit.fitted.scores(Features(layers[fold.held_out])).by_class))
    assert found[1] == pytest.approx(found[0], abs=1) and found[1] > 78  # the best that can be is 81.4
