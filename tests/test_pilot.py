"""`beams: auto`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import DEMO, demo_manifest, emofuse, planned, slow, table, write_study

from emofuse.corpus.shards import read_shard
from emofuse.recognisers.beam_choice import spread_beams, survey
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study

MANIFEST = demo_manifest(speakers=5, each=14)
AUTO = {"recognisers": {"demo": {"vosk": str(DEMO / "vosk")}}, "beams": "auto"}


@pytest.mark.parametrize("seed", range(40))
def test_the_beams_spread_a_smooth_curve_evenly_and_stop_where_it_is_level(seed):
    random = np.random.default_rng(seed)
    top, middle, steepness = random.uniform(20, 99), random.uniform(1, 8), random.uniform(2.5, 5)

    def accuracy(beam):
        return top * expit(steepness * np.log(beam / middle))

    beams = spread_beams(survey(accuracy))
    reached = accuracy(np.array(beams))
    assert len(beams) >= 6 and beams == sorted(set(beams))
    assert reached[0] < 0.35 * top and reached[-1] > 0.94 * top
    assert np.diff(reached).max() < 2 * np.ptp(reached) / (len(beams) - 1)
    assert accuracy(beams[-1] / 2) < top - 0.5


@pytest.mark.parametrize("seed", range(40))
def test_any_accuracies_give_six_beams(seed):
    random = np.random.default_rng(seed)
    level, noise = random.uniform(6, 100), random.choice([0, 1, 30])
    beams = spread_beams(survey(lambda beam: level + noise * random.normal() * (beam != 6)))
    assert len(set(beams)) == len(beams) >= 6
    assert 0 < min(beams) < max(beams) <= 25


def test_small_gains_that_add_up_are_kept():
    assert spread_beams({1: 20, 2: 70, 3: 88, 4: 90.5, 6: 93, 8: 95.8})[-1] == 8
    assert spread_beams({1: 20, 2: 70, 3: 95.6, 4: 95.8, 6: 95.8, 8: 95.8})[-1] == 4


def test_auto_is_the_default_and_without_transcripts_it_is_a_fixed_list(tmp_path):
    (tmp_path / "study.yaml").write_text("name: a\ncorpus: {path: a.csv}")
    assert load_study([tmp_path / "study.yaml"]).document["beams"] == "auto"
    assert load_study([tmp_path / "study.yaml"], {"beams": "Auto"}).chooses_beams
    with pytest.raises(InputError, match="give `auto`, or a list"):
        load_study([tmp_path / "study.yaml"], {"beams": "automatic"})
    for manifest in (MANIFEST.drop(columns="transcript"), MANIFEST.assign(transcript=MANIFEST.transcript.head(3))):
        assert planned(tmp_path, manifest, **AUTO).beams("demo") == [1, 1.5, 2, 3, 4, 6, 8, 13]


def test_the_sample_has_no_test_speaker_and_owes_nothing_to_labels(tmp_path):
    pilots = [
        planned(tmp_path, MANIFEST.assign(label=labels), **AUTO).corpus.pilots["demo"]
        for labels in (MANIFEST.label[::-1].to_numpy(), MANIFEST.label)
    ]
    assert pilots[0] == pilots[1]
    clips = pd.DataFrame(read_shard(tmp_path / f"shards/{pilots[0].shard}.json"))
    assert 45 <= clips.seconds.sum() < 50
    assert set(clips.id) < set(MANIFEST.id[MANIFEST.split == "train"])


@slow
def test_a_study_sweeps_and_records_what_the_pilot_chose(tmp_path):
    study, results = write_study(tmp_path, MANIFEST, **AUTO), tmp_path / "results/small"
    assert "The sweep will take" in emofuse("run", study, cwd=tmp_path).stderr
    swept = table(results, "words-by-beam").query("recogniser == 'demo' and split == 'dev'")
    assert list(swept.beam) == list(table(results, "pilots").query("swept == 'yes'").beam)
    assert len(swept) >= 6 and swept.wa.min() < 45 and swept.wa.max() > 75
    assert json.loads((results / "model/model.json").read_bytes())["recogniser"]["beam"] == swept.beam.max()
    assert "Nothing to be done" in emofuse("run", study, cwd=tmp_path).stderr

    for settings, classifier in (({"beams": [4, 8]}, "salience"), ({"words": {"classifiers": ["svm"]}}, "svm")):
        write_study(tmp_path, None, **AUTO | settings)
        assert "choose beams" not in emofuse("run", study, "results/small/tables/sweep.csv", cwd=tmp_path).stderr
        sweep = table(results, "sweep").query("recogniser == 'demo'")
        assert (set(sweep.beam), set(sweep.classifier)) == (set(settings.get("beams", swept.beam)), {classifier})

    # Without its pilot's file, a study must not pass for finished.
    (results / "pilots/demo.json").unlink()
    again = emofuse("run", study, "results/small/tables/sweep.csv", cwd=tmp_path).stderr
    assert "choose beams" in again and "decode" not in again


@slow
def test_a_second_recogniser_and_a_new_label_rerun_only_what_they_touch(tmp_path):
    study = write_study(tmp_path, MANIFEST, **AUTO)
    for checkpoint in ("read_corpus", "choose_beams"):
        emofuse("run", study, "--until", checkpoint, cwd=tmp_path)
    assert "rule decode" in emofuse("run", study, "--dry-run", cwd=tmp_path).stdout
    emofuse("run", study, cwd=tmp_path)
    both = AUTO | {"recognisers": AUTO["recognisers"] | {"again": AUTO["recognisers"]["demo"]}}
    write_study(tmp_path, MANIFEST.assign(label=MANIFEST.label[::-1].to_numpy()), **both)
    ran = emofuse("run", study, cwd=tmp_path).stderr
    assert "choose beams again" in ran and "choose beams demo" not in ran and "\ndecode" not in ran
    scores = table(tmp_path / "results/small", "scores").set_index("system").uar
    assert list(scores["words"]) == list(scores["words:again"])
    assert "Nothing to be done" in emofuse("run", study, cwd=tmp_path).stderr


def test_a_recogniser_that_gets_nothing_right_is_stopped_before_the_sweep(tmp_path):
    wrong = MANIFEST.assign(transcript="robot robot robot robot robot")
    done = emofuse(
        "run", write_study(tmp_path, wrong, **AUTO), "results/small/tables/sweep.csv", cwd=tmp_path, status=1
    )
    assert "gets almost nothing right" in done.stderr and 'in place of "robot' in done.stderr
    assert not list(tmp_path.glob("results/small/searches/*/*"))
