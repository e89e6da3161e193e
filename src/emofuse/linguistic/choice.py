"""All of a study's word classifiers on one source of words, and the choice among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions
from emofuse.evaluation.design import Design
from emofuse.evaluation.metrics import uar_of_scores
from emofuse.evaluation.scores import SystemScores
from emofuse.linguistic.classifiers import WordClassifier
from emofuse.linguistic.sources import WordSource
from emofuse.linguistic.sweep import Sweep
from emofuse.study.stages import CHOSEN


@dataclass(frozen=True)
class WordResults:
    decisions: pd.DataFrame  # by classifier, beam and training
    systems: list[tuple[dict[str, Any], SystemScores]]  # each classifier at the widest beam, CHOSEN at every beam
    choices: pd.DataFrame  # beam, fold, classifier


def classify_words(design: Design, source: WordSource, classifiers: Mapping[str, WordClassifier]) -> WordResults:
    sweeps = {name: Sweep(design, source, classifier) for name, classifier in classifiers.items()}
    decisions = [sweep.decisions().assign(classifier=name) for name, sweep in sweeps.items()]
    systems, choices = [], []
    for beam in source.by_beam:
        candidates = {name: sweep.matched_scores(beam) for name, sweep in sweeps.items()}
        names = {fold: _best_on_inner_folds(design, candidates, fold) for fold in design.folds}
        chosen = {fold: candidates[name][fold] for fold, name in names.items()}
        kept = (candidates if beam == max(source.by_beam) else {}) | {CHOSEN: chosen}
        systems += [({"classifier": name, "beam": float(beam)}, system) for name, system in kept.items()]
        choices += [(float(beam), fold, name) for fold, name in names.items()]
        decisions.append(
            decision_table(design, held_out_decisions(design, chosen, classifier=CHOSEN, beam=beam, training="matched"))
        )
    every = pd.concat(decisions, ignore_index=True).astype(
        {"beam": float, "classifier": "category", "training": "category"}
    )
    return WordResults(every, systems, pd.DataFrame(choices, columns=["beam", "fold", "classifier"]))


def _best_on_inner_folds(design: Design, candidates: dict[str, SystemScores], fold: str) -> str:
    labels = design.labels[design.folds[fold].training]
    return max(candidates, key=lambda name: uar_of_scores(labels, candidates[name][fold].inner.by_class))
