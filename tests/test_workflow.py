"""What reruns when. The tests follow one study in a copy of the checkout, in order."""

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
}
HEAVY = {"extract_features", "decode_vosk"}


class Checkout:
    def __init__(self, folder):
        self.folder = folder
        ignored = shutil.ignore_patterns(".*", "results", "resources", "tests", "__pycache__")
        shutil.copytree(ROOT, folder, symlinks=True, ignore=ignored)
        self.manifest = demo_manifest(speakers=5, each=10)
        (folder / "study").mkdir()
        self.manifest["path"] = [shutil.copy(path, folder / "study") for path in self.manifest.path]
        self.study = write_study(folder / "study", self.manifest, **SETTINGS)

    def command(self, *options):
        return [sys.executable, "-m", "snakemake", *options, "--configfile", str(self.study)]

    def run(self, *options):
        """How many jobs of each rule ran."""
        done = subprocess.run(self.command(*options), cwd=self.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", done.stderr))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("workflow") / "my stüdy")
    checkout.shards = checkout.run("--cores", "2")["extract_features"]
    assert checkout.shards > 1
    return checkout


def test_a_second_run_does_nothing(checkout):
    assert not checkout.run()


def test_a_file_that_is_only_touched_reruns_nothing_after_the_corpus_is_read(checkout):
    os.utime(checkout.manifest.path[0])
    os.utime(checkout.folder / "study/manifest.csv")
    assert set(checkout.run()) <= {"read_corpus", "all"}
    assert not checkout.run()


def test_a_new_beam_decodes_that_beam_alone(checkout):
    write_study(checkout.folder / "study", None, **SETTINGS, beams=[4, 5.5, 8])
    ran = checkout.run("results/small/tables/sweep.csv")
    assert (ran["decode_vosk"], ran["extract_features"], ran["fit_acoustic"]) == (checkout.shards, 0, 0)
    assert set(pd.read_csv(checkout.folder / "results/small/tables/sweep.csv").beam.dropna()) == {4, 5.5, 8}


def test_a_corrected_label_and_a_new_grid_extract_and_decode_nothing(checkout):
    checkout.manifest.loc[0, "label"] = label = {"NEG": "IDL", "IDL": "NEG"}[checkout.manifest.label[0]]
    grid = {"experiments": False, "feature_counts": [30], "costs": [7], "gammas": [0.3]}
    write_study(checkout.folder / "study", checkout.manifest, **SETTINGS, acoustic=grid)
    assert not HEAVY & set(checkout.run(SCORES))
    predictions = pd.read_csv(checkout.folder / "results/small/tables/predictions.csv")
    assert set(predictions.label[predictions.id == checkout.manifest.id[0]]) == {label}
    assert set(pd.read_csv(checkout.folder / "results/small/tables/choices.csv").cost.dropna()) == {7}


def test_an_edited_recording_reruns_its_own_shard_even_if_its_date_is_kept(checkout):
    path, features = checkout.manifest.path[3], checkout.folder / "results/small/features/intensity.parquet"
    before, status = pd.read_parquet(features)["intensity.value.max.whole"], os.stat(path)  # noqa: PTH116
    samples, rate = soundfile.read(path)
    soundfile.write(path, samples / 2, rate)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    ran = checkout.run(SCORES)
    assert (ran["extract_features"], ran["decode_vosk"]) == (1, 2)
    change = pd.read_parquet(features)["intensity.value.max.whole"] - before
    assert change[change != 0].to_dict() == {3: pytest.approx(-6, abs=0.3)}


@pytest.mark.parametrize(
    ("module", "reruns", "spared"),
    [
        ("acoustic/svm.py", "fit_acoustic", {*HEAVY, "classify_words"}),
        ("acoustic/features/loudness.py", "extract_features", {"decode_vosk", "classify_words"}),
        ("linguistic/salience.py", "classify_words", {*HEAVY, "fit_acoustic"}),
    ],
)
def test_an_edited_module_reruns_what_uses_it(checkout, module, reruns, spared):
    source = checkout.folder / "src/emofuse" / module
    original = source.read_text()
    source.write_text(original + "\nEDITED = True\n")
    planned = subprocess.run(
        checkout.command(SCORES, "--dry-run"), cwd=checkout.folder, capture_output=True, text=True, check=True
    )
    source.write_text(original)
    rules = set(re.findall(r"^(?:local)?rule (\w+):", planned.stdout, re.MULTILINE))
    assert reruns in rules
    assert not rules & spared


def test_results_that_a_study_no_longer_has_are_removed(checkout):
    results = checkout.folder / "results/small"
    (results / "figures/mine.png").touch()
    write_study(
        checkout.folder / "study", checkout.manifest.drop(columns="transcript"), **SETTINGS | {"recognisers": {}}
    )
    checkout.run()
    assert not (results / "tables/sweep.csv").exists()
    assert {path.stem for path in (results / "figures").iterdir()} == {"detection-dev", "detection-test", "mine"}
    assert "the study names no recogniser" in (results / "report.html").read_text()
    assert set(pd.read_csv(results / "tables/scores.csv").system) == {"acoustic", "final"}
