"""Simulated recognition errors, for corpora that have no audio."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from emofuse.evaluation.folds import FINAL_FOLD, HELD_OUT
from emofuse.recognisers.base import Decoder, Recogniser, RecogniserPlan
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.digests import digest
from emofuse.study.settings import Study

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

REDRAWS = 4  # a substitute is drawn again while it is the same word
UNKNOWN_WORD = "uh"  # the wrong word where the folds share none


@dataclass(frozen=True)
class Simulated(Recogniser):
    """The word accuracies that it aims at stand in for beams."""

    kind, has_beam, needs_audio = "simulated", True, False
    corpus_tables = ("transcripts", "folds")

    deletions: float
    insertions: float
    seed: int

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        return RecogniserPlan(self, checksum="", has_confidences=False)

    def beams(self, study: Study) -> list[float]:
        return sorted(set(study.simulation.accuracies))

    def gather(
        self, beam: float, searched: Sequence[tuple[Decoder, Path]], corpus: Mapping[str, pd.DataFrame]
    ) -> list[Hypothesis]:
        return simulate(corpus["transcripts"], corpus["folds"], beam, self.deletions, self.insertions, self.seed)


def simulate(
    references: pd.DataFrame, folds: pd.DataFrame, accuracy: float, deletions: float, insertions: float, seed: int
) -> list[Hypothesis]:
    """Corrupt each word independently, with wrong words that a recogniser trained on the other folds would know.

    Nothing is drawn from the test split, nor any word that only one fold says, which is held out when that fold is.
    An utterance draws the same random numbers at every accuracy, so a lower accuracy only adds errors.
    """
    held_out = references.merge(folds[folds.inner == HELD_OUT], on="id")
    spoken = held_out[held_out.fold != FINAL_FOLD].assign(word=held_out.text.str.split()).explode("word")
    spoken = spoken[spoken.groupby("word").fold.transform("nunique") > 1].sort_values("word")
    hypotheses = []
    for fold, utterances in held_out.groupby("fold"):
        pool = list(spoken.word[spoken.fold != fold]) or [UNKNOWN_WORD]
        for name, text in zip(utterances.id, utterances.text, strict=True):
            random = np.random.default_rng([seed, int(digest(name), 16)])
            heard = _corrupted(text.split(), pool, 1 - accuracy / 100, deletions, insertions, random)
            hypotheses.append(Hypothesis.untimed(name, " ".join(heard)))
    return sorted(hypotheses, key=lambda hypothesis: hypothesis.id)


def _corrupted(
    said: list[str],
    pool: Sequence[str],
    errors: float,
    deletions: float,
    insertions: float,
    random: np.random.Generator,
) -> list[str]:
    heard, draws = [], random.random((len(said), 4 + REDRAWS)).tolist()
    for word, (harm, kind, extra, inserted, *substitutes) in zip(said, draws, strict=True):
        if harm >= errors * (1 - insertions):
            heard.append(word)
        elif kind * (1 - insertions) >= deletions:
            others = (pool[int(draw * len(pool))] for draw in substitutes)
            heard.append(next((other for other in others if other != word), word))
        if extra < errors * insertions:
            heard.append(pool[int(inserted * len(pool))])
    return heard
