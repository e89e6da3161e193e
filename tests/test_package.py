"""The wheel, installed in a path with spaces and used from another folder."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support import DEMO, ROOT, demo_manifest, write_study


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A function that runs the installed command, and the folder of its files."""
    folder = tmp_path_factory.mktemp("package") / "an ïnstall"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    venv.create(folder / "venv")
    packages = next(folder.glob("venv/lib/python*/site-packages"))
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(*arguments, cwd, options=()):
        home = {"HOME": str(folder / "home"), "XDG_CACHE_HOME": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [folder / "venv/bin/python", *options, "-m", "emofuse", *arguments]
        return subprocess.run(command, cwd=cwd, env=os.environ | home, capture_output=True, text=True, check=False)

    return run, folder


def test_a_study_runs_and_writes_only_to_the_working_folder_and_the_cache(installed, tmp_path):
    run, folder = installed
    before = set(folder.rglob("*"))
    manifest = demo_manifest(speakers=4, each=10).drop(columns=["transcript", "split"])
    write_study(
        tmp_path / "a földer",
        manifest,
        recognisers={"demo": {"vosk": str(DEMO / "vosk")}},
        folds={"count": 2, "inner": 2},
    )
    done = run("run", "study.yaml", cwd=tmp_path / "a földer")
    assert done.returncode == 0, done.stderr
    assert "final     dev" in done.stdout
    assert "the sweep is drawn against the beam" in done.stdout
    assert (tmp_path / "a földer/results/small/figures/sweep-salience-dev.pdf").exists()
    assert {path.relative_to(folder).parts[0] for path in set(folder.rglob("*")) - before} == {"cache"}


def test_the_demo_and_the_ready_studies_are_in_the_package(installed, tmp_path):
    run, folder = installed
    assert run("run", "--until", "read_corpus", cwd=tmp_path).returncode == 0
    assert str(folder.parent) in next(Path(tmp_path).glob("results/demo/corpus/shards/*.json")).read_text()
    assert "project/studies/aibo: the corpus is not there" in run("check", "aibo", cwd=tmp_path).stderr


def test_a_failed_job_shows_its_cause(installed, tmp_path):
    write_study(tmp_path, demo_manifest().assign(path="gone.wav"))
    done = installed[0]("run", "study.yaml", cwd=tmp_path)
    assert done.returncode == 1
    assert "manifest.csv, line 2: the audio" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(installed, tmp_path, option):
    done = installed[0](option, cwd=tmp_path, options=["-X", "importtime"])
    assert "emofuse" in done.stdout
    assert not {"numpy", "snakemake"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_the_demo_stays_small():
    assert sum(path.stat().st_size for path in DEMO.rglob("*") if path.is_file()) < 12_000_000
