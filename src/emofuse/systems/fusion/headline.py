"""The headline systems: each subsystem, each fusion of them, and the final one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from emofuse.evaluation.calibration import Detector
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.evaluation.probabilities import ProbabilityCalibrator
from emofuse.evaluation.scores import FoldScores, SystemScores
from emofuse.study.names import FINAL, WORDS
from emofuse.systems.fusion.base import Fusion
from emofuse.systems.fusion.decider import Decider
from emofuse.systems.lineup import Lineup


@dataclass(frozen=True)
class Headline:
    systems: dict[str, SystemScores]  # every one of `scores.csv`
    choices: dict[str, pd.DataFrame]  # each fusion's weights, by fold
    decider: Decider  # of the final system in the fold `all`


def fuse(design: Design, method: type[Fusion], parts: Sequence[SystemScores]) -> tuple[SystemScores, dict[str, Fusion]]:
    """The fused scores and the fitted fusion, by fold. Each is fitted on that fold's inner scores alone."""
    scores, fitted = {}, {}
    for name, fold in design.folds.items():
        inner = [part[name].inner for part in parts]
        fitted[name] = fusion = method.fit(inner, design.labels[fold.training])
        scores[name] = FoldScores(fusion.scores([part[name].held_out for part in parts]), fusion.scores(inner))
    return scores, fitted


def headline_systems(design: Design, subsystems: Mapping[str, SystemScores], lineup: Lineup, target: str) -> Headline:
    systems, choices, final_fusion = dict(subsystems), {}, None
    for name, fused in lineup.fusions.items():
        systems[name], fitted = fuse(design, Fusion.named(fused.method), [subsystems[part] for part in fused.parts])
        headings = [
            WORDS if part in lineup.further_words else lineup.plain_forms.get(part, part) for part in fused.parts
        ]
        choices[name] = pd.DataFrame({"fold": fold} | fusion.choices(headings) for fold, fusion in fitted.items())
        if name == lineup.final:
            final_fusion = fitted[FINAL_FOLD]
    inner, labels = systems[lineup.final][FINAL_FOLD].inner, design.labels[design.folds[FINAL_FOLD].training]
    detector = Detector.fit(inner, labels, design.classes.index(target))
    decider = Decider(final_fusion, ProbabilityCalibrator.fit(inner, labels), detector)
    return Headline(systems | {FINAL: systems[lineup.final]}, choices, decider)
