"""A study on a real Slurm, and what its jobs ask for."""

import os
import re
import subprocess
import sys

import pytest
from support import DEMO, ROOT, all_tables, demo_manifest, emofuse, needs_slurm, wait_for, write_study

from emofuse.corpus.plan import plan_study
from emofuse.study.load import load_study
from emofuse.study.needs import NEEDS, UNPLANNED_NEEDS, request
from emofuse.study.stages import Stages

SETTINGS = {"folds": {"count": 2, "inner": 2}, "beams": [6]}


@needs_slurm
def test_slurm_gives_the_local_tables_after_a_cancelled_job(tmp_path, server, catalogue, downloads_apart):
    folder, node = tmp_path / "my $stüdy", tmp_path / "node"
    stock = {"language": "en", "vosk_catalogue": catalogue}
    manifest = demo_manifest(speakers=4, each=10).drop(columns=["split", "transcript"])
    study = write_study(folder, manifest, **SETTINGS, **stock)
    command = [ROOT / "tests/slurm_node.sh", node, sys.executable, "-m", "emofuse", "run", study]
    command += ["--profile", "workflow/profiles/slurm", "--slurm-init-seconds-before-status-checks", "1"]
    command += ["--seconds-between-status-checks", "1"]

    def slurm(*arguments):
        environment = os.environ | {"SLURM_CONF": str(node / "slurm.conf")}
        return subprocess.run(arguments, env=environment, capture_output=True, text=True, check=True).stdout

    def extractions():
        jobs = slurm("squeue", "--noheader", "--states=all", "--sort=i", "--format=%i %m %l %k").splitlines()
        return [job.split() for job in jobs if "rule_extract_features" in job]

    with (tmp_path / "output").open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as run:
        wait_for((folder / "results/small/corpus/sources.json").exists, run)
        server.shutdown()  # whatever runs from here on has no network
        server.server_close()
        slurm("scancel", wait_for(extractions, run)[0][0])
        first, retry = wait_for(lambda: len(jobs := extractions()) > 1 and jobs, run)
    assert run.returncode == 0, (tmp_path / "output").read_text()
    assert int(retry[1].removesuffix("M")) == 2 * int(first[1].removesuffix("M"))
    assert int(retry[2].split(":")[0]) == 2 * int(first[2].split(":")[0])
    submitted = set(re.findall(r"slurm_logs/rule_(\w+)", (tmp_path / "output").read_text()))
    assert submitted >= {"decode_vosk", "fit_acoustic", "save_model"}
    assert not submitted & {"read_corpus", "draw_figure", "publish"}

    (local := tmp_path / "local").mkdir()
    emofuse("run", study, cwd=local)
    assert all_tables(folder / "results/small") == all_tables(local / "results/small")
    assert len(all_tables(local / "results/small")) > 15


def test_every_rule_declares_its_needs():
    text = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    own = re.findall(r"^(?:rule|checkpoint) (\w+):", text, re.MULTILINE)
    assert {*own, *re.findall(r" as (\w+) with:", text)} == {*NEEDS, *UNPLANNED_NEEDS}
    assert text.count("threads: ") == text.count("mem_mb=memory") == text.count("runtime=minutes") == len(own)


@pytest.mark.parametrize("rule", ["fit_acoustic", "classify_words", "extract_features"])
def test_a_larger_corpus_asks_for_more(tmp_path, rule):
    study = load_study([write_study(tmp_path, demo_manifest(), recognisers={"demo": {"vosk": str(DEMO / "vosk")}})])
    plan = plan_study(study, tmp_path)[2]
    wildcards, sizes = {"shard": plan["shards"][0], "folds": "all"}, plan["sizes"]
    larger = sizes | {"utterances": 180_000, "training_utterances": 90_000, "seconds": {plan["shards"][0]: 7200}}
    small, large = (
        request(rule, wildcards, 1, lambda s=s: Stages(study, plan | {"sizes": s})) for s in (sizes, larger)
    )
    assert large[1] > small[1]
    assert (large[0] > small[0]) == (rule != "extract_features")
