"""The voice fused with each word system of one source, by each method and at each beam."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions, measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.outcomes import held_out_outcomes, nce_by_split
from emofuse.evaluation.scores import SystemScores
from emofuse.runtime.jobs import progress
from emofuse.study.names import CHOSEN
from emofuse.systems.fusion.headline import fuse
from emofuse.systems.fusion.mlp import fuse_by_mlp
from emofuse.systems.fusion.rank import RankFusion
from emofuse.systems.fusion.stacked import Stack


def compare_fusions(
    design: Design,
    voice: SystemScores,
    words: dict[tuple[Any, ...], SystemScores],
    early: SystemScores | None,
    seed: int,
) -> pd.DataFrame:
    """`words` is keyed by classifier and beam. The method `words` is the word system alone."""
    widest = max(beam for _, beam in words)

    def methods(system: SystemScores, beam: float) -> Iterator[tuple[str, SystemScores]]:
        yield "words", system
        yield "rank", fuse(design, RankFusion, [voice, system])[0]
        if beam == widest:
            yield "stacked", fuse(design, Stack, [voice, system])[0]
            labels = {name: design.labels[fold.training] for name, fold in design.folds.items()}
            yield "mlp", {name: fuse_by_mlp(voice[name], system[name], labels[name], seed) for name in labels}

    measures = [
        _measured(design, fused, classifier=classifier, beam=beam, method=method)
        for (classifier, beam), system in progress(list(words.items()), "word systems")
        for method, fused in methods(system, beam)
    ]
    if early:
        measures.append(_measured(design, early, classifier="salience", beam=widest, method="early"))
    return pd.concat(measures, ignore_index=True)


def stacked_by_beam(
    design: Design, voice: Sequence[SystemScores], words: dict[tuple[Any, ...], SystemScores]
) -> pd.DataFrame:
    """The held-out decisions of every voice system stacked with the chosen word classifier, by beam."""
    stacks = {beam: fuse(design, Stack, [*voice, own])[0] for (name, beam), own in words.items() if name == CHOSEN}
    return decision_table(
        design, (each for beam, stack in stacks.items() for each in held_out_decisions(design, stack, beam=beam))
    )


def _measured(design: Design, system: SystemScores, /, **names: Any) -> pd.DataFrame:
    """A row for each split, with the usual measures and the NCE of the calibrated confidences."""
    table = measure(design, decision_table(design, held_out_decisions(design, system, **names)), list(names))
    return table.assign(nce=table.split.map(nce_by_split(design, held_out_outcomes(design, system))))
