"""After any fault, the same command finishes the study with the tables of an undisturbed run."""

import errno
import fcntl
import os
import signal
import subprocess
import sys

import psutil
import pytest
from support import DEMO, all_tables, demo_manifest, emofuse, needs_root, wait_for, write_study

from emofuse.planning.corpus_plan import CorpusPlan
from emofuse.runtime import runs
from emofuse.runtime.errors import InputError
from emofuse.runtime.plain import identity

SETTINGS = {"folds": {"count": 2, "inner": 2}, "beams": [6], "recognisers": {"demo": {"vosk": str(DEMO / "vosk")}}}


def study_in(folder, name="small", **settings):
    """The arguments that make a small study's main tables."""
    study = write_study(folder / name, demo_manifest(speakers=5, each=8), name=name, **SETTINGS | settings)
    return ["run", study, *(f"results/{name}/tables/{table}.csv" for table in ("predictions", "sweep"))]


def start(arguments, folder):
    command = [sys.executable, "-m", "emofuse", *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True)


def job_of(run, rule):
    def found():
        for child in psutil.Process(run.pid).children(recursive=True):
            try:
                if "python" in child.name() and child.cmdline()[-1].endswith(f".{rule}.py"):
                    return child
            except (psutil.Error, IndexError):  # it has just ended
                continue
        return None

    return wait_for(found, run)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    emofuse(*study_in(folder), "--cores", "2", cwd=folder)
    tables = all_tables(folder / "results/small")
    assert {"scores.csv", "predictions.csv", "sweep.csv"} <= set(tables)
    return tables


def test_killed_runs_and_jobs_on_one_core(tmp_path, undisturbed):
    arguments, results = [*study_in(tmp_path), "--cores", "1"], tmp_path / "results/small"

    # The whole run dies while a file is half written, and the corpus is then read again.
    with start(arguments, tmp_path) as run:
        job_of(run, "extract_features")
        os.killpg(run.pid, signal.SIGKILL)
    plan = CorpusPlan.read(results / "corpus/plan.json")
    (results / f"features/{identity(plan.lineup.voice['acoustic'].extractors[0])}/{plan.shards[0]}.npz").write_bytes(
        b"PK half a file"
    )
    os.utime(tmp_path / "small/manifest.csv")

    # One job is killed, as for want of memory.
    with start(arguments, tmp_path) as run:
        job_of(run, "fit_system").kill()
        assert "The step fit_system failed" in run.stderr.read()
    assert run.returncode == 1

    # Snakemake alone dies, and its job lives on.
    with start(arguments, tmp_path) as run:
        orphan = job_of(run, "tabulate_systems")
        wait_for((results / "logs/tabulate_systems.log").exists, run)
        orphan.suspend()
        try:
            assert "Another run is at work" in emofuse(*arguments, cwd=tmp_path, status=1).stderr
            run.kill()
            run.wait()
            last = start(arguments, tmp_path)
            assert any("Waiting for them" in line for line in last.stderr)
        finally:
            orphan.resume()
        last.communicate()
    assert last.returncode == 0
    assert all_tables(results) == undisturbed


def test_a_job_gets_the_study_as_its_run_loaded_it_and_gives_way_to_a_later_run(tmp_path, monkeypatch):
    monkeypatch.setenv(runs.TICKET_VARIABLE, "[]")
    monkeypatch.setattr(runs, "_locked", locked := [])
    runs.begin_run(tmp_path, {"seed": 1})
    assert runs.join_run() == [{"seed": 1}]
    earlier = os.environ[runs.TICKET_VARIABLE]
    for file in locked:
        file.close()
    runs.begin_run(tmp_path, {"seed": 2})
    locked[-1].close()
    monkeypatch.setenv(runs.TICKET_VARIABLE, earlier)
    with pytest.raises(InputError, match="A later run has taken over"):
        runs.join_run()


@needs_root
def test_a_full_disk(tmp_path, undisturbed):
    arguments, disk = study_in(tmp_path), tmp_path / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100k", "tmpfs", disk], check=True)
    try:
        for size in ("1m", "100m"):
            assert "No space left on device" in emofuse(*arguments, cwd=disk, status=1).stderr
            subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
        emofuse(*arguments, cwd=disk)
        assert all_tables(disk / "results/small") == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_two_studies_at_once_share_a_download(tmp_path, undisturbed, server, catalogue, downloads_apart):
    stock = {"recognisers": {"demo": {"language": "en"}}, "vosk_catalogue": catalogue}
    sweeps = {name: f"results/{name}/tables/sweep.csv" for name in ("one", "two")}
    for run in [start([*study_in(tmp_path, name, **stock)[:2], sweep], tmp_path) for name, sweep in sweeps.items()]:
        errors = run.communicate()[1]
        assert run.returncode == 0, errors
    assert {(tmp_path / sweep).read_bytes() for sweep in sweeps.values()} == {undisturbed["sweep.csv"]}
    assert sum(request.endswith(".zip") for request in server.requests) == 1


def test_a_run_starts_on_a_file_system_without_locks(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr(fcntl, "flock", flock)
    for seed in (1, 2):
        monkeypatch.setenv(runs.TICKET_VARIABLE, "[]")
        runs.begin_run(tmp_path, {"seed": seed})
        assert runs.join_run() == [{"seed": seed}]
