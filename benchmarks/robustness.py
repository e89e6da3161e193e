"""Default models of EmoDB, RAVDESS and nEMO on unseen speakers in real noise, and on each other's corpora.

usage: robustness.py [--peer]     (studies and results go to the working folder; `--peer` adds openSMILE)

A withheld label counts as wrong. `sure` is how many decisions at 90% or more and without a note were right.
"""

from one_core import ALL_CORES, DATA, emofuse

import os
import sys
from dataclasses import replace
from itertools import permutations, product
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

from emofuse.audio.clips import Clip, Utterance
from emofuse.audio.degradation import Degradation
from emofuse.audio.effects import with_noise
from emofuse.evaluation.design import Design
from emofuse.evaluation.probabilities import ProbabilityCalibrator
from emofuse.evaluation.scores import read_named_systems
from emofuse.model.format import read_model
from emofuse.model.scoring import Scorer
from emofuse.runtime.plain import read_state
from emofuse.systems.base import Features, Fitted

RATE, CORPORA = 16_000, ("nemo", "ravdess", "emodb")
CONDITIONS = ("clean", "20 dB", "10 dB", "margins", "26 dB quieter", "telephone")
recordings = [soundfile.read(path, dtype="float32", always_2d=True) for path in sorted(DATA.glob("noise/*"))]
NOISES = [soxr.resample(samples.mean(axis=1), rate, RATE) for samples, rate in recordings]


def design_of(corpus: str) -> Design:
    return Design.read(f"results/{corpus}/corpus/labels.parquet", f"results/{corpus}/corpus/folds.parquet")


def clips_of(corpus: str) -> list[np.ndarray]:
    paths = design_of(corpus).aligned(pd.read_parquet(f"results/{corpus}/corpus/audio.parquet")).path
    return [soundfile.read(path, dtype="float32")[0] for path in paths]


def degraded(samples: np.ndarray, condition: str, seed: int) -> np.ndarray:
    noise = np.roll(NOISES[seed % len(NOISES)], np.random.default_rng(seed).integers(30 * RATE))
    if condition.endswith("dB"):
        return with_noise(samples, np.resize(noise, len(samples)), float(condition.split()[0]))
    if condition == "margins":
        loose = with_noise(np.pad(samples, RATE // 2), np.resize(noise, len(samples) + RATE), 30)
        loose[RATE // 2 : -RATE // 2] = samples
        return loose
    return Degradation(condition, seed).applied(samples, RATE)[0]


def measured(corpus: str, condition: str) -> tuple[np.ndarray, list]:
    """Each utterance's features and quality, which are the same for all three models."""
    model, features, qualities = read_model(Path(f"results/{corpus}/model")), [], []
    for seed, clip in enumerate(clips_of(corpus)):
        samples, rate, quality = model.front_end.speech(degraded(clip, condition, seed), RATE)
        features += model.voice[0].extractors[0].extract([Utterance(Clip("", ""), samples, rate)])
        qualities.append(quality)
    return np.array(features, np.float32), qualities


def judged(trained_on: str, tested_on: str, features: np.ndarray, qualities: list) -> dict[str, float]:
    """Within a corpus, each utterance is judged by the fold that held its speaker out."""
    model, design = read_model(Path(f"results/{trained_on}/model")), design_of(trained_on)
    labels = design_of(tested_on).labels
    decided, confidence, _ = model.decider.decide(Scorer(model).scores([[row] for row in features], []), None)
    if trained_on == tested_on:
        inner = read_named_systems([f"results/{trained_on}/scores/systems.parquet"], design)["final"]
        for state in Path(f"results/{trained_on}/scores/voice/acoustic").glob("*.npz"):
            for name, fitted in read_state(state, dict[str, Fitted]).items():
                fold = design.folds[name]
                calibrator = ProbabilityCalibrator.fit(inner[name].inner, design.labels[fold.training])
                scores = fitted.scores(Features(features[fold.held_out]))
                decisions = replace(model.decider, calibrator=calibrator).decide(scores, None)
                decided[fold.held_out], confidence[fold.held_out], _ = decisions
    verdicts = pd.DataFrame(map(model.limits.verdict, features, qualities))
    right = (decided == labels) & verdicts.is_trusted
    shares = {
        "uar": right.groupby(labels).mean().mean(),
        "sure": right[(confidence >= 0.9) & (verdicts.note == "")].mean(),
        "noted": (verdicts.note != "").mean(),
        "withheld": 1 - verdicts.is_trusted.mean(),
    }
    return {name: 100 * share for name, share in shares.items()}


def is10(corpus: str) -> np.ndarray:
    import opensmile

    smile = opensmile.Smile(opensmile.FeatureSet.IS10)
    return np.array([smile.process_signal(clip, RATE).to_numpy()[0] for clip in clips_of(corpus)])


def usual_recipes(features: dict[str, np.ndarray], trained_on: str, tested_on: str) -> dict[str, float]:
    from sklearn import linear_model, metrics, pipeline, preprocessing, svm

    classifiers = {
        "IS10, RBF SVM": svm.SVC(class_weight="balanced"),
        "linear SVM": svm.SVC(kernel="linear", class_weight="balanced"),
        "logistic": linear_model.LogisticRegression(class_weight="balanced", max_iter=2000),
    }
    found = {}
    for name, classifier in classifiers.items():
        fitted = pipeline.make_pipeline(preprocessing.StandardScaler(), classifier)
        fitted.fit(features[trained_on], design_of(trained_on).labels)
        found[name] = 100 * metrics.balanced_accuracy_score(
            design_of(tested_on).labels, fitted.predict(features[tested_on])
        )
    return found


os.sched_setaffinity(0, ALL_CORES)
for name in CORPORA:
    Path(f"{name}.yaml").write_text(
        f"name: {name}\ncorpus: {{path: '{DATA / name}'}}\nacoustic: {{experiments: false}}\n"
    )
    emofuse("run", f"{name}.yaml", f"results/{name}/model", f"results/{name}/tables/scores.csv")
with Pool(len(ALL_CORES)) as pool:
    cases = list(product(CORPORA, CONDITIONS))
    heard = dict(zip(cases, pool.starmap(measured, cases, chunksize=1), strict=True))
    peer = dict(zip(CORPORA, pool.map(is10, CORPORA), strict=True)) if "--peer" in sys.argv else None

within = pd.DataFrame({case: judged(case[0], case[0], *heard[case]) for case in cases}).T
for measure, values in within.items():
    table = values.unstack().loc[list(CORPORA), list(CONDITIONS)]
    print(measure, pd.concat([table, table.mean().to_frame("mean").T]).round(1).to_string(), sep="\n")
across = pd.DataFrame(
    {
        " to ".join(pair): judged(*pair, *heard[pair[1], "clean"]) | (usual_recipes(peer, *pair) if peer else {})
        for pair in permutations(CORPORA, 2)
    }
)
print(across.assign(mean=across.mean(axis=1)).T.round(1).to_string())
