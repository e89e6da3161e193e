"""What reruns when. Each test has its own copy of a checkout with a finished study."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest
import soundfile
from support import DEMO, ROOT, demo_manifest, write_study

SCORES = "results/small/tables/scores.csv"
SETTINGS = {
    "recognisers": {"demo": {"vosk": str(DEMO / "vosk")}},
    "shard_minutes": 1.5,
    "folds": {"count": 2, "inner": 2},
    "beams": [8],
    "levels": "calibrated",
}
HEAVY = {"extract_features", "decode"}
ORIGINALS = demo_manifest(speakers=5, each=10)
MANIFEST = ORIGINALS.assign(path=ORIGINALS.id + ".ogg")


def snakemake(folder, *options):
    """How many jobs of each rule ran, or would."""
    command = [sys.executable, "-m", "snakemake", *options, "--configfile", "study/study.yaml"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return Counter(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", done.stdout + done.stderr, re.MULTILINE))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workflow") / "first"
    ignored = shutil.ignore_patterns(".*", "results", "resources", "tests")
    shutil.copytree(ROOT, folder, symlinks=True, ignore=ignored)
    write_study(folder / "study", MANIFEST, **SETTINGS)
    for path in ORIGINALS.path:
        shutil.copy(path, folder / "study")
    ran = snakemake(folder, "--cores", "2")
    assert ran["extract_features"] > 1
    return folder, ran["extract_features"]


@pytest.fixture
def checkout(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "my stüdy", symlinks=True)


def test_a_second_run_does_nothing(finished):
    assert not snakemake(finished[0])


def test_a_study_that_is_only_moved_fits_nothing_again(checkout):
    assert set(snakemake(checkout, SCORES)) == {"read_corpus", "tabulate_systems"}
    assert not snakemake(checkout, SCORES)


def test_a_new_beam_decodes_that_beam_alone(checkout, finished):
    write_study(checkout / "study", None, **SETTINGS | {"beams": [5.5, 8]})
    ran = snakemake(checkout, "results/small/tables/sweep.csv")
    assert (ran["decode"], ran["extract_features"], ran["fit_system"]) == (finished[1], 0, 0)
    assert set(pd.read_csv(checkout / "results/small/tables/sweep.csv").beam.dropna()) == {5.5, 8}


def test_a_corrected_label_and_a_new_grid_extract_and_decode_nothing(checkout):
    label = {"NEG": "IDL", "IDL": "NEG"}[MANIFEST.label[0]]
    grid = {"experiments": False, "feature_counts": [30], "costs": [7], "gammas": [0.3]}
    write_study(checkout / "study", MANIFEST.assign(label=[label, *MANIFEST.label[1:]]), **SETTINGS, acoustic=grid)
    assert not HEAVY & set(snakemake(checkout, SCORES))
    predictions = pd.read_csv(checkout / "results/small/tables/predictions.csv")
    assert set(predictions.label[predictions.id == MANIFEST.id[0]]) == {label}
    assert set(pd.read_csv(checkout / "results/small/tables/choices.csv").cost.dropna()) == {7}


def test_an_edited_recording_reruns_its_own_shard_even_if_its_date_is_kept(checkout):
    path, features = checkout / "study" / MANIFEST.path[3], "results/small/features/intensity.parquet"
    snakemake(checkout, "--until", "read_corpus")
    before, status = pd.read_parquet(checkout / features)["intensity.value.max.whole"], path.stat()
    samples, rate = soundfile.read(path)
    soundfile.write(path, samples / 2, rate)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    ran = snakemake(checkout, features, "results/small/hypotheses/demo/beam-8.parquet")
    assert (ran["extract_features"], ran["decode"]) == (1, 1)
    change = pd.read_parquet(checkout / features)["intensity.value.max.whole"] - before
    assert change[change != 0].to_dict() == {3: pytest.approx(-6, abs=0.3)}


def test_an_edited_module_reruns_what_uses_it(checkout):
    edits = {
        "systems/svm/ensemble.py": ("fit_system", {*HEAVY, "classify_words"}),
        "systems/acoustic/loudness.py": ("extract_features", {"decode", "classify_words"}),
        "systems/words/salience.py": ("classify_words", {*HEAVY, "fit_system"}),
    }
    for module, (reruns, spared) in edits.items():
        source = checkout / "src/emofuse" / module
        original = source.read_text()
        source.write_text(original + "\nEDITED = True\n")
        snakemake(checkout, "--until", "read_corpus")
        rules = set(snakemake(checkout, SCORES, "--dry-run"))
        source.write_text(original)
        assert reruns in rules
        assert not rules & spared


def test_results_that_a_study_no_longer_has_are_removed(checkout):
    results = checkout / "results/small"
    (results / "figures/mine.png").touch()
    write_study(checkout / "study", MANIFEST.drop(columns="transcript"), **SETTINGS | {"recognisers": {}})
    snakemake(checkout)
    assert not (results / "tables/sweep.csv").exists()
    assert {path.stem for path in (results / "figures").iterdir()} == {"detection-dev", "detection-test", "mine"}
    assert "the study names no recogniser" in (results / "report.html").read_text()
    assert set(pd.read_csv(results / "tables/scores.csv").system) == {"acoustic", "final"}
