"""A study on a real Slurm, and what its jobs ask for."""

import os
import re
import subprocess
import sys
from dataclasses import replace

from support import DEMO, ROOT, all_tables, demo_manifest, emofuse, needs_slurm, planned, slow, wait_for, write_study

from emofuse.planning import needs
from emofuse.planning.plan import Plan

SETTINGS = {"folds": {"count": 2, "inner": 2}, "beams": [6]}


@needs_slurm
@slow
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
    assert submitted >= {"decode", "fit_system", "classify_words"}
    assert not submitted & {"read_corpus", "draw_figures", "publish"}

    (local := tmp_path / "local").mkdir()
    emofuse("run", study, cwd=local)
    assert all_tables(folder / "results/small") == all_tables(local / "results/small")
    assert len(all_tables(local / "results/small")) > 15


def test_a_larger_corpus_asks_for_more(tmp_path):
    small = planned(tmp_path, demo_manifest(), recognisers={"demo": {"vosk": str(DEMO / "vosk")}})
    facts = replace(small.facts, utterances=180_000, training_utterances=90_000)
    large = Plan(small.study, replace(small.corpus, facts=facts))
    for of in (
        needs.tables,
        lambda plan: needs.word_sweep(plan, "demo"),
        lambda plan: needs.fitting(plan, "acoustic", list(plan.fold_batches())[-1]),
    ):
        assert of(large).memory(1) > of(small).memory(1)
        assert of(large).runtime(1) > of(small).runtime(1)
