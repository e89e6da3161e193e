"""The headline systems: each subsystem, their fusion, and the final one."""

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import SystemScores
from emofuse.fusion.rank import fuse_by_rank


def rank_fusion(design: Design, voice: SystemScores, words: SystemScores) -> tuple[SystemScores, dict[str, float]]:
    """The fused scores, and the words' share of the vote, by fold."""
    fused = {
        name: fuse_by_rank(voice[name], words[name], design.labels[fold.training])
        for name, fold in design.folds.items()
    }
    return {name: scores for name, (scores, _) in fused.items()}, {name: share for name, (_, share) in fused.items()}


def headline_systems(
    design: Design, subsystems: dict[str, SystemScores]
) -> tuple[dict[str, SystemScores], pd.DataFrame]:
    """Every system of `scores.csv`, and what each fold chose for the fusion."""
    systems = dict(subsystems)
    choices = pd.DataFrame({"fold": list(design.folds)})
    if "acoustic" in systems and "words" in systems:
        systems["fusion"], shares = rank_fusion(design, systems["acoustic"], systems["words"])
        choices["word_share"] = choices.fold.map(shares)
    systems["final"] = next(systems[name] for name in ("fusion", "acoustic", "words") if name in systems)
    return systems, choices
