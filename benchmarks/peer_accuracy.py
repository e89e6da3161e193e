"""A finished study's systems beside openSMILE's IS10 features, on the same folds.

usage: peer_accuracy.py results/NAME [...]

`is10 recipe` is the usual one: standardise, then a class-balanced SVM or logistic regression at its defaults.
The best of the three is picked in hindsight. `is10 nested` gives the same features emofuse's own ranking and search.
"""

import one_core  # noqa: F401

import sys
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from emofuse.systems.svm.search import FoldSearch, fixed_features
from emofuse.audio.clips import read_clips
from emofuse.corpus.shards import clip_of, records
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.intervals import paired_difference, uar_interval
from emofuse.evaluation.metrics import confusion_by_group
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.display import with_interval
from emofuse.runtime.plain import from_plain
from emofuse.study.schema import checked_section
from emofuse.study.settings import SvmGrid

RECIPES = (
    SVC(class_weight="balanced"),
    SVC(kernel="linear", class_weight="balanced"),
    LogisticRegression(class_weight="balanced", max_iter=2000),
)
smile = opensmile.Smile(opensmile.FeatureSet.IS10)
extracted: dict[str, np.ndarray] = {}  # by the audio's digest, since several studies share a corpus


def compare(results: Path) -> None:
    design = Design.read(results / "corpus/labels.parquet", results / "corpus/folds.parquet")
    clips = records(design.aligned(pd.read_parquet(results / "corpus/audio.parquet")).reset_index())
    for clip in clips:
        if clip["digest"] not in extracted:
            extracted[clip["digest"]] = smile.process_signal(*next(read_clips([clip_of(clip)]))).to_numpy()[0]
    features = np.array([extracted[clip["digest"]] for clip in clips])
    split = "test" if len(design.folds["all"].held_out) else "dev"
    folds = [fold for fold in design.folds.values() if fold.split == split]
    rows = np.concatenate([fold.held_out for fold in folds])

    def counts(predicted: list[np.ndarray]) -> np.ndarray:
        return confusion_by_group(
            design.labels[rows], np.concatenate(predicted), len(design.classes), design.speakers[rows]
        )

    def usual(recipe: object, fold: Fold) -> np.ndarray:
        fitted = make_pipeline(StandardScaler(), recipe).fit(features[fold.training], design.labels[fold.training])
        return fitted.predict(features[fold.held_out])

    def nested(fold: Fold) -> np.ndarray:
        groups, settings = np.full(features.shape[1], "is10"), from_plain(checked_section(("acoustic",), {}), SvmGrid)
        search = FoldSearch(fixed_features(features), groups, design, fold, settings, seed=0)
        return search.scores(search.chosen()).held_out.predicted

    recipes = [counts([usual(recipe, fold) for fold in folds]) for recipe in RECIPES]
    found = {
        "is10 recipe": max(recipes, key=lambda each: uar_interval(each)[0]),
        "is10 nested": counts(list(map(nested, folds))),
    }
    for name, system in read_named_systems([results / "scores/systems.parquet"], design).items():
        found[name] = counts([system[fold.name].held_out.predicted for fold in folds])
    print(f"{results.name}, {split}: UAR, and its paired difference from `is10 nested`")
    for name, each in found.items():
        difference = with_interval(*paired_difference(each, found["is10 nested"]))
        print(
            f"  {name:44}{with_interval(*uar_interval(each)):24}{difference}",
            flush=True,
        )


for argument in sys.argv[1:]:
    compare(Path(argument))
