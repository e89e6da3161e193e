"""The headline systems: each subsystem, each fusion of them, and the final one."""

from collections.abc import Sequence

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import FoldScores, SystemScores
from emofuse.fusion.rank import RankFusion
from emofuse.fusion.stacked import Stack
from emofuse.study.systems import NORMALISED

Fusion = RankFusion | Stack


def method_of(system: str) -> type[RankFusion] | type[Stack]:
    return RankFusion if system == "fusion" else Stack


def fuse(
    design: Design, method: type[RankFusion] | type[Stack], parts: Sequence[SystemScores]
) -> tuple[SystemScores, dict[str, Fusion]]:
    """The fused scores and the fitted fusion, by fold. Each is fitted on that fold's inner scores alone."""
    scores, fitted = {}, dict[str, Fusion]()
    for name, fold in design.folds.items():
        inner = [part[name].inner for part in parts]
        fitted[name] = fusion = method.fit(inner, design.labels[fold.training])
        scores[name] = FoldScores(fusion.scores([part[name].held_out for part in parts]), fusion.scores(inner))
    return scores, fitted


def headline_systems(
    design: Design, subsystems: dict[str, SystemScores], fusions: dict[str, list[str]], final: str
) -> tuple[dict[str, SystemScores], dict[str, pd.DataFrame]]:
    """Every system of `scores.csv`, and each fusion's weights by fold. `fusions` names the parts of each."""
    systems, weights = dict(subsystems), {}
    for name, parts in fusions.items():
        systems[name], fitted = fuse(design, method_of(name), [subsystems[part] for part in parts])
        weights[name] = pd.DataFrame({"fold": fold} | _weights(fusion, parts) for fold, fusion in fitted.items())
    return systems | {"final": systems[final]}, weights


def _weights(fusion: Fusion, parts: list[str]) -> dict[str, float]:
    if isinstance(fusion, RankFusion):
        return {"word_share": fusion.word_share}
    return {
        f"weight_{part.removesuffix(NORMALISED)}": weight for part, weight in zip(parts, fusion.weights, strict=True)
    }
