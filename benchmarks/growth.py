"""How the stages grow: `python benchmarks/growth.py SMALL LARGE [STAGE ...]`, with corpora from `synthetic_aibo.py`.

Each stage is the workflow's own jobs, timed by Snakemake. It ends with a dry run of `studies/aibo.yaml` on LARGE.
"""

from one_core import ROOT, emofuse

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from job_profile import by_rule, jobs_of

# The same ready model decodes both corpora. Its words are wrong, so the classifiers get simulated errors instead.
VOSK = {"demo": {"vosk": str(ROOT / "resources/demo/vosk"), "most_unknown_percent": 100}}
STAGES = {
    "reading": ("read_corpus", "corpus/plan.json"),
    "features": ("extract_features", "features/pitch.parquet"),
    "decoding": ("decode_vosk", "hypotheses/demo/beam-3.parquet"),
    "words": ("classify_words", "scores/words/simulated.parquet"),
}
small, large, *chosen = sys.argv[1:]
stages = {name: STAGES[name] for name in chosen or STAGES}


def settings(corpus: str) -> list[str]:
    path = Path(corpus).resolve()
    named = {"path": str(path), "expected_counts": {}}
    return ["--config", f"corpus={named | {'synthetic': True}}"]


def measured(corpus: str, folder: Path) -> pd.DataFrame:
    study = {"name": "aibo", "recognisers": VOSK, "beams": [3], "simulation": {"when": "always"}}
    study["augmentation"] = {"copies": 0}
    (folder / "study.yaml").write_text(str(study))
    targets = [f"results/aibo/{target}" for _, target in stages.values()]
    emofuse("run", "study.yaml", *targets, "--cores", 1, *settings(corpus), cwd=folder)
    table = by_rule(jobs_of(folder / "results/aibo")).loc[[rule for rule, _ in stages.values()]]
    return table[["jobs", "seconds", "work", "peak"]].set_axis(list(stages))


with TemporaryDirectory() as first, TemporaryDirectory() as second:
    before, after = measured(small, Path(first)), measured(large, Path(second))
    both = pd.concat({"small": before, "large": after, "ratio": after / before}, axis=1)
    print(both.round(1).to_string(), flush=True)

    emofuse("run", "aibo", "--until", "read_corpus", *settings(large), cwd=Path(second))
    command, started = [sys.executable, "-m", "emofuse", "run", "aibo", "--dry-run", *settings(large)], time.time()
    plan = subprocess.run(command, cwd=second, capture_output=True, text=True, check=True).stdout
    jobs, memory = re.findall(r"^total +(\d+)", plan, re.MULTILINE)[-1], map(int, re.findall(r"mem_mb=(\d+)", plan))
    print(f"dry run: {jobs} jobs in {time.time() - started:.0f} s; the largest asks for {max(memory)} MB")
