"""Run `studies/aibo.yaml` to the report on a corpus from `synthetic_aibo.py`, and profile it.

Run it with 1 and with 2 cores, and compare the seconds and the digests of the tables. `--light` takes a sixth of the
time: a ready recogniser at one beam, and no acoustic experiments.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import yaml
from job_profile import by_rule, jobs_of

from emofuse.runtime.digests import folder_digest
from emofuse.runtime.locations import PROJECT

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("folder", type=Path, help="a new working folder")
parser.add_argument("--cores", type=int, default=2)
parser.add_argument("--light", action="store_true")
options = parser.parse_args()

options.folder.mkdir()
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
corpus = {"path": str(options.corpus.resolve())}
command = [
    sys.executable,
    "-m",
    "emofuse",
    "run",
    "light.yaml" if options.light else "aibo",
    "--cores",
    str(options.cores),
]
command += ["--config", f"corpus={corpus | {'synthetic': True}}"]
if options.light:
    study = yaml.safe_load((PROJECT / "studies/aibo.yaml").read_bytes()) | {"beams": [3]}
    study["recognisers"] = {"demo": {"vosk": str(PROJECT / "resources/demo/vosk"), "most_unknown_percent": 100}}
    study["acoustic"]["experiments"] = False
    (options.folder / "light.yaml").write_text(yaml.safe_dump(study))


def seconds_to_run(**environment: str) -> float:
    started = time.perf_counter()
    with (options.folder / "output.txt").open("a") as output:
        subprocess.run(
            command, cwd=options.folder, env=os.environ | environment, stdout=output, stderr=output, check=True
        )
    return time.perf_counter() - started


seconds = seconds_to_run(PYTHONPROFILEIMPORTTIME="1")
cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
jobs = jobs_of(options.folder / "results/aibo")
overhead = cpu - jobs.work[jobs.rule != "read_corpus"].sum()
print(by_rule(jobs).to_string())
print(f"{options.cores} cores: {seconds:.0f} s, {cpu:.0f} s of CPU, {len(jobs)} jobs, peak {jobs.peak.max():.0f} MiB")
print(f"overhead (Snakemake, reading and planning, start-up, imports): {100 * overhead / cpu:.1f}% of the CPU time")
print(f"nothing to do: {sorted(seconds_to_run() for _ in range(3))[1]:.1f} s")
print(f"tables: {folder_digest(options.folder / 'results/aibo/tables')}")
