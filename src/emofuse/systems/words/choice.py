"""All of a study's word classifiers on one source of words, and the choice among them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions
from emofuse.evaluation.design import Design
from emofuse.evaluation.metrics import mean_auc, uar_of_scores
from emofuse.evaluation.scores import FoldScores, SystemScores
from emofuse.study.names import CHOSEN
from emofuse.systems.words.base import FittedWords, WordClassifier
from emofuse.systems.words.sources import WordSource
from emofuse.systems.words.sweep import Sweep


@dataclass(frozen=True)
class WordResults:
    decisions: pd.DataFrame  # by classifier, beam and training
    systems: list[tuple[dict[str, Any], SystemScores]]  # each classifier at the widest beam, CHOSEN at every beam
    choices: pd.DataFrame  # beam, fold, classifier, training
    fitted: dict[str, FittedWords]  # what each kept fold chose at the widest beam


def classify_words(
    design: Design, source: WordSource, classifiers: Mapping[str, WordClassifier], kept: Collection[str] = ()
) -> WordResults:
    sweeps = {name: Sweep(design, source, classifier) for name, classifier in classifiers.items()}
    decisions = [sweep.decisions().assign(classifier=name) for name, sweep in sweeps.items()]
    systems, choices = [], []
    for beam in sorted(source.by_beam):
        candidates = {name: sweep.matched_scores(beam) for name, sweep in sweeps.items()}
        names = {fold: _best_on_inner_folds(design, candidates, fold) for fold in design.folds}
        chosen = {fold: candidates[name][fold] for fold, name in names.items()}
        pooled = set()
        for name, fold in design.folds.items() if source.references else ():
            other, labels = sweeps[names[name]].pooled_scores(beam, fold), design.labels[fold.training]
            if _inner_auc(labels, other) > _inner_auc(labels, chosen[name]):
                chosen[name] = other
                pooled.add(name)
        listed = (candidates if beam == max(source.by_beam) else {}) | {CHOSEN: chosen}
        systems += [({"classifier": name, "beam": float(beam)}, system) for name, system in listed.items()]
        choices += [
            (float(beam), fold, name, "pooled" if fold in pooled else "matched") for fold, name in names.items()
        ]
        decisions.append(
            decision_table(design, held_out_decisions(design, chosen, classifier=CHOSEN, beam=beam, training="matched"))
        )
    every = pd.concat(decisions, ignore_index=True).astype(
        {"beam": float, "classifier": "category", "training": "category"}
    )
    chosen_names = pd.DataFrame(choices, columns=["beam", "fold", "classifier", "training"])
    fitted = {fold: sweeps[names[fold]].widest_model(design.folds[fold], fold in pooled) for fold in kept}
    return WordResults(every, systems, chosen_names, fitted)


def _best_on_inner_folds(design: Design, candidates: dict[str, SystemScores], fold: str) -> str:
    labels = design.labels[design.folds[fold].training]
    return max(candidates, key=lambda name: uar_of_scores(labels, candidates[name][fold].inner.by_class))


def _inner_auc(labels: np.ndarray, scores: FoldScores) -> float:
    """Steadier than UAR, for two models that differ little."""
    return mean_auc(labels, scores.inner.by_class - scores.inner.by_class.mean(axis=1, keepdims=True))
