"""The user's files are theirs, and a results folder is never stale, wherever it is copied."""

import os
import shutil

import pandas as pd
import pytest
from support import all_tables, demo_manifest, emofuse, table, write_study

MANIFEST = demo_manifest(speakers=5, each=12).drop(columns=["path", "split"])
SETTINGS = {"folds": {"count": 2, "inner": 2}, "simulation": {"when": "never"}}
SCORES = "results/small/tables/scores.csv"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    published = [{"system": "theirs", "split": "dev", "uar": 70, "war": 70, "source": "A paper"}]
    emofuse("run", write_study(folder, MANIFEST, **SETTINGS, published=published), cwd=folder)
    return folder


@pytest.fixture
def copied(finished, tmp_path):
    """The study and its results, without Snakemake's own folder."""
    return shutil.copytree(finished, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))


def jobs(done):
    return {line.split()[0] for line in done.stderr.splitlines() if line}


def test_a_run_replaces_and_removes_only_what_the_study_wrote(copied):
    results = copied / "results/small"
    names = "latex/my-paper.tex model/my-weights.pt figures/sweep-mine-dev.png tables/kernels.csv corpus/shards/a.txt"
    for name in names.split():
        (results / name).write_text("mine")
    summary = (results / "summary.txt").read_text()
    resaved = pd.read_csv(results / "tables/scores.csv").assign(uar=99.9).to_csv(sep=";", decimal=",")
    (results / "tables/scores.csv").write_text(resaved)
    (results / "model/arrays.npz").unlink()

    done = emofuse("run", write_study(copied, None, **SETTINGS), cwd=copied)
    assert {(results / name).read_text() for name in names.split()} == {"mine"}
    assert summary in done.stdout
    assert (results / "set-aside/tables/scores.csv").read_text() == resaved
    assert table(results, "scores").uar.max() < 99
    assert not [*results.glob("*/published.*")]
    assert (results / "model/arrays.npz").exists()
    assert "my-weights" not in (results / "model/model.json").read_text()


def test_another_study_file_of_the_same_name_is_refused_and_a_renamed_one_is_not(copied):
    emofuse("run", "study.yaml", "--until", "read_corpus", cwd=copied)
    other = write_study(copied / "other", MANIFEST[::2], **SETTINGS)
    assert "another study file with the name 'small'" in emofuse("run", other, cwd=copied, status=1).stderr
    (copied / "study.yaml").rename(copied / "renamed.yaml")
    emofuse("run", other, cwd=copied, status=1)
    emofuse("run", "renamed.yaml", "--dry-run", "--config", "seed=1", cwd=copied)


def test_a_copied_folder_keeps_what_holds_and_reruns_what_changed(copied, tmp_path):
    emofuse("run", write_study(tmp_path / "other", MANIFEST, name="other"), "--until", "read_corpus", cwd=copied)
    assert "classify" not in jobs(emofuse("run", "study.yaml", SCORES, cwd=copied))

    # The corpus is read again and the run ends there. Then a copy gives the files any dates.
    flipped = MANIFEST.assign(label=MANIFEST.label.mask(MANIFEST.index % 3 == 0, "NEG"))
    emofuse("run", write_study(copied, flipped, **SETTINGS, seed=1), "--until", "read_corpus", cwd=copied)
    for path in (copied / "results/small/corpus").iterdir():
        os.utime(path, (0, 0))
    emofuse("run", "study.yaml", SCORES, cwd=copied)
    emofuse("run", write_study(tmp_path / "new", flipped, **SETTINGS, seed=1), SCORES, cwd=tmp_path / "new")
    assert all_tables(tmp_path / "new/results/small").items() <= all_tables(copied / "results/small").items()


def test_a_file_without_provenance_is_not_trusted(copied):
    shutil.rmtree(copied / "results/small/.emofuse/provenance")
    assert "classify" in jobs(emofuse("run", "study.yaml", SCORES, cwd=copied))


@pytest.mark.parametrize(
    "target",
    ["tables/scores.csv", "model", "features/pitch.parquet", "hypotheses/simulated/beam-50.parquet", "report.html"],
)
def test_a_dry_run_of_one_file_on_a_new_corpus(tmp_path, target):
    study = write_study(tmp_path, demo_manifest(), simulation={"when": "always"})
    assert "read_corpus" in emofuse("run", study, f"results/small/{target}", "--dry-run", cwd=tmp_path).stdout
