"""Features and one fixed SVM on EmoDB, leaving one speaker out, beside Nkululeko with ComParE.

Give the Python of an environment that has Nkululeko: `python benchmarks/small_study.py OTHER/bin/python`.
"""

from one_core import DATA, emofuse, report, timed

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

STUDY = """
name: emodb
corpus: {path: emodb.csv, columns: {path: file, label: emotion}}
folds: {count: 10}
augmentation: {copies: 0}
robustness: false
acoustic: {experiments: false, feature_counts: [100000], costs: [1], gammas: [1]}
"""
EXPERIMENT = """
[EXP]
root = results
name = emodb
[DATA]
databases = ['emodb']
emodb = emodb.csv
emodb.type = csv
emodb.absolute_path = True
emodb.split_strategy = train
target = emotion
labels = ['NEG', 'IDL']
[FEATS]
type = ['os']
set = ComParE_2016
scale = standard
[MODEL]
type = svm
logo = 10
"""
ROUNDS = 3


def ours(folder: Path, *targets: str) -> float:
    return emofuse("run", "study.yaml", *targets, "--cores", 1, cwd=folder)[0]


def peer(folder: Path) -> float:
    command = [sys.argv[1], "-m", "nkululeko.nkululeko", "--config", "experiment.ini"]
    return timed(lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True))[0]


def emptied(folder: Path) -> Path:
    for made in ("results", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    return folder


with TemporaryDirectory() as scratch:
    folder, manifest = Path(scratch), pd.read_csv(DATA / "emodb/manifest.csv", dtype=str)
    paths = [(DATA / "emodb" / path).resolve() for path in manifest.path]
    table = pd.DataFrame({"file": paths, "speaker": "s" + manifest.speaker, "emotion": manifest.label})
    table.to_csv(folder / "emodb.csv", index=False)
    (folder / "study.yaml").write_text(STUDY)
    (folder / "experiment.ini").write_text(EXPERIMENT)

    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    first = ours(folder)
    rounds = []
    for _ in range(ROUNDS):
        own = ours(emptied(folder), "results/emodb/tables/scores.csv"), ours(emptied(folder)), ours(folder)
        rounds.append((*own, peer(emptied(folder)), peer(folder)))
    scores, whole, again, peers, peers_again = map(statistics.median, zip(*rounds, strict=True))
    report("to the scores", scores, peers)
    report("with the report, figures and saved model", whole, peers)
    report("the same, the first time after installing", first, peers)
    report("run again", again, peers_again)
