"""Degraded copies, the robustness table, and a model that knows its limits."""

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr
from support import DEMO, demo_manifest, design_of, emofuse, planned, printed, svm_grid, table, write_study

from emofuse import load_model
from emofuse.audio.degradation import CONDITIONS
from emofuse.audio.front_end import Quality
from emofuse.corpus.shards import read_audio, read_shard
from emofuse.runtime.errors import InputError
from emofuse.systems.base import Features, VoiceSystem
from emofuse.systems.fitting import fit_system
from emofuse.systems.limits import Limits, Profiling
from emofuse.systems.svm.classifier import RankedSvm

MANIFEST = demo_manifest(speakers=5, each=12).drop(columns="split")
CLIPS = [soundfile.read(path)[0] for path in MANIFEST.path[:12]]


def records(folder, shards):
    return [record for shard in shards for record in read_shard(folder / f"shards/{shard}.json")]


@pytest.mark.parametrize("seed", range(5))
def test_a_copy_is_in_its_originals_fold_and_inner_fold_and_is_never_held_out(seed):
    random = np.random.default_rng(seed)
    design = design_of(random.integers(2, size=200), random.choice(list("abcdefghi"), 200), test=["c"])
    copied = design.with_copies(2)
    for name, fold in design.folds.items():
        own = copied.folds[name]
        assert list(own.held_out) == list(fold.held_out)
        assert set(copied.speakers[own.training]) == set(design.speakers[fold.training])
        assert pd.Series(own.inner).groupby(copied.speakers[own.training]).nunique().max() == 1
        assert [each.split()[0] for each in copied.ids[own.training]] == 3 * list(design.ids[fold.training])
        assert list(copied.labels[own.training]) == 3 * list(design.labels[fold.training])


def test_copies_teach_what_to_ignore_and_leave_the_papers_tables_alone():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=300)
    design = design_of(labels, np.repeat(list("abcdef"), 50), count=2)
    clean = random.normal(size=(300, 8)) + np.outer(labels, [4, 1, 1, 1, 1, 0, 0, 0])
    copy, new = (clean + np.outer(random.normal(0, 20, 300), np.arange(8) == 0) for _ in range(2))
    svm, columns = RankedSvm(svm_grid(feature_counts=[1, 8]), 0, experiments=True), [("g", name) for name in "abcdefgh"]
    plain, robust = (
        fit_system(
            VoiceSystem((), svm, copies=len(rows) - 1),
            Features(np.vstack(rows, dtype="f4"), columns),
            design,
            ["1", "all"],
            ["1"],
        )
        for rows in ([clean], [clean, copy])
    )
    for name in ("ranking", "experiments", "choices on originals"):
        pd.testing.assert_frame_equal(plain.tables[name], robust.tables[name])
    rows = design.folds["1"].held_out
    right = [
        np.mean(each.fitted["1"].scores(Features(new[rows])).predicted == labels[rows]) for each in (plain, robust)
    ]
    assert right[0] < 0.65 < 0.75 < right[1]
    assert len(robust.scores["1"].inner.by_class) == len(design.folds["1"].training)


def test_copies_are_of_training_speakers_and_owe_nothing_to_the_labels_or_the_conditions(tmp_path):
    manifest, settings = demo_manifest(), {"augmentation": {"copies": 2}, "robustness": True}
    one = planned(tmp_path, manifest, augmentation={"copies": 1}).corpus
    relabelled, plan = (
        planned(tmp_path, manifest.assign(label=each), **settings).corpus
        for each in (manifest.label[::-1].to_numpy(), manifest.label)
    )
    assert (plan.copies, plan.robustness) == (relabelled.copies, relabelled.robustness)
    assert set(one.copies.shards) < set(plan.copies.shards)
    copies, tried = records(tmp_path, plan.copies.shards), records(tmp_path, plan.robustness.shards)
    assert (len(copies), len(tried)) == (2 * 60, 12 * len(CONDITIONS))
    assert not {each["path"] for each in copies} & {each["path"] for each in tried}
    assert len({each["degradation"]["seed"] for each in copies + tried}) == len(copies + tried)


def test_a_users_own_noise_is_mixed_in_unless_it_is_of_the_corpus(tmp_path):
    (tmp_path / "noise").mkdir()
    soundfile.write(tmp_path / "noise/whistle.WAV", 0.1 * np.sin(2 * np.pi * 3000 * np.arange(44100) / 44100), 44100)
    settings = {"augmentation": {"copies": 1, "noise": "noise"}}
    before = planned(tmp_path, MANIFEST, **settings).corpus.copies.shards

    def whistles(samples):
        power, at = np.abs(np.fft.rfft(samples)) ** 2, 3000 * len(samples) // 16000
        return power[at - 2 : at + 3].max() > 50 * np.median(power[at - 200 : at + 200])

    assert 0.25 < np.mean([whistles(each.samples) for each in read_audio(records(tmp_path, before))]) < 0.6
    soundfile.write(tmp_path / "noise/whistle.WAV", np.random.default_rng(0).normal(0, 0.1, 8000 * 301), 8000)
    assert planned(tmp_path, **settings).corpus.copies.shards != before
    (tmp_path / "noise/babble.ogg").write_bytes((DEMO / "corpus/s01/s01-01.ogg").read_bytes())
    with pytest.raises(InputError, match=r"babble\.ogg: this noise is a recording of the corpus"):
        planned(tmp_path, **settings)


@pytest.mark.parametrize(
    ("change", "note", "is_trusted"),
    [
        ({}, "", True),
        ({"found": False}, "no speech", False),
        ({"snr_db": 5}, "5 dB noisier than the training audio", True),
        ({"snr_db": -3}, "13 dB noisier than the training audio", False),
        ({"snr_db": 20}, "noisier than the audio that its words were learnt from", True),
        ({"level_db": -60}, "40 dB quieter than the training audio", False),
        ({"seconds": 9}, "much longer than the training utterances", True),
        ({"features": 2}, "unlike the training audio", True),
    ],
)
def test_what_lies_outside_the_training_audio_is_noted_or_refused(change, note, is_trusted):
    usual, random = Quality(True, 2, -20, 30), np.random.default_rng(0)
    qualities = np.repeat([usual, usual._replace(snr_db=10)], 100, axis=0)
    limits = Limits.fit(Profiling(None, 1, True, True, normalises=False), random.normal(size=(200, 50)), qualities)
    features = np.full(50, change.pop("features", 1.0))
    assert limits.verdict(features, usual._replace(**change)) == (note, is_trusted)


def test_a_system_with_a_table_of_the_clean_audio_is_not_degraded(tmp_path):
    MANIFEST[["id"]].assign(x=np.random.default_rng(0).normal(size=len(MANIFEST))).to_csv(tmp_path / "own.csv")
    plan = planned(
        tmp_path, MANIFEST, acoustic={"tables": {"own": "own.csv"}}, augmentation={"copies": 1}, robustness=True
    )
    assert (plan.lineup.voice["acoustic"].copies, plan.corpus.robustness) == (0, None)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    settings = {"augmentation": {"copies": 2}, "robustness": True, "beams": [5], "folds": {"count": 2, "inner": 2}}
    folder, recognisers = tmp_path_factory.mktemp("robust"), {"demo": {"vosk": str(DEMO / "vosk")}}
    emofuse("run", write_study(folder, MANIFEST, recognisers=recognisers, **settings), cwd=folder)
    return folder / "results/small"


def test_the_table_has_each_system_under_each_condition_and_its_clean_rows_are_the_studys(results):
    rows = table(results, "robustness").set_index(["condition", "system"])
    scores = table(results, "scores").set_index("system")
    assert list(rows.index) == [(condition, system) for system in scores.index for condition in CONDITIONS]
    assert list(rows.uar["clean"]) == list(scores.uar)
    accuracy = rows.wa[:, "words"]
    assert accuracy["clean"] == table(results, "recognisers").set_index("recogniser").wa["demo"]
    assert accuracy["clean"] > accuracy["noise at 5 dB"] + 15
    assert accuracy["26 dB quieter"] == pytest.approx(accuracy["clean"], abs=3)
    assert (rows.noted["telephone", "final"], rows.noted["clean", "final"] < 10) == (100, True)
    assert rows.note.str.contains("simulated").all()
    assert len(table(results, "predictions")) == len(scores) * len(MANIFEST)
    assert (results / "figures/robustness.pdf").exists()


def test_gain_and_margins_leave_the_probabilities_and_the_row_keeps_the_files_times(results):
    model = load_model(results / "model")
    plain, quiet, loose = (
        pd.concat(model.predict(change(clip), 16000) for clip in CLIPS)
        for change in (lambda clip: clip, lambda clip: clip / 100, lambda clip: np.pad(clip, 8000))
    )
    assert list(quiet.p_NEG) == pytest.approx(list(plain.p_NEG), abs=0.005)
    assert np.median(np.abs(loose.p_NEG.to_numpy() - plain.p_NEG.to_numpy())) < 0.04  # the recogniser hears the margins
    assert list(loose.end - loose.start) == pytest.approx([len(clip) / 16000 + 1 for clip in CLIPS], abs=1e-3)


def test_a_model_that_learnt_from_telephone_copies_labels_telephone_speech(results):
    (row,) = load_model(results / "model").predict(soxr.resample(CLIPS[0], 16000, 8000), 8000).itertuples()
    assert (bool(row.label), row.note) == (True, "telephone speech, which the model knows only from degraded copies")


def test_the_command_says_how_labels_follow_from_probabilities(results):
    done = emofuse("predict", results / "model", *MANIFEST.path)
    rows, threshold = printed(done), float(done.stderr.split("p_NEG is over ")[1].split(".\n")[0])
    clear = (rows.p_NEG - threshold).abs() > 0.005
    assert list((rows.label == "NEG")[clear]) == list((rows.p_NEG > threshold)[clear])
    assert list(rows.confidence) == list(rows.p_NEG.where(rows.label == "NEG", rows.p_IDL))
