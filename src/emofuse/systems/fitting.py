"""Fitting any voice system in some folds, from its cached features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import FoldScores, SystemScores
from emofuse.runtime.jobs import progress
from emofuse.runtime.plain import identity
from emofuse.systems.base import Features, Fitted, VoiceSystem, joined
from emofuse.systems.vectors import vectors_of


@dataclass(frozen=True)
class SystemFits:
    scores: SystemScores
    tables: dict[str, pd.DataFrame]  # `choices`, and the classifier's own
    final: Fitted | None  # that of the fold `all`, if it is among them


def read_features(system: VoiceSystem, shards: Sequence[str], design: Design) -> Features:
    """Each of the `shards` is in a folder named for its extractor."""
    blocks = [
        vectors_of(design.ids, [path for path in shards if Path(path).parent.name == name])
        for name in map(identity, system.extractors)
    ]
    values = joined(blocks) if blocks else np.arange(len(design.ids))[:, None]
    if system.speaker_normalised:
        values = normalised_by_speaker(values, design.speakers)
    return Features(values, [column for extractor in system.extractors for column in extractor.columns()])


def fit_system(system: VoiceSystem, features: Features, design: Design, folds: Sequence[str]) -> SystemFits:
    scores, tables, final = {}, dict[str, list[pd.DataFrame]](), None
    for name in progress(folds, "folds"):
        fold = design.folds[name]
        fit = system.classifier.fit(features, design, fold)
        scores[name] = FoldScores(fit.fitted.scores(Features(features.values[fold.held_out])), fit.inner)
        own: Mapping[str, pd.DataFrame] = {"choices": pd.DataFrame([{"fold": name} | fit.choices])} | fit.tables
        for title, table in own.items():
            tables.setdefault(title, []).append(table)
        if name == FINAL_FOLD and not system.classifier.why_unsaved:
            final = fit.fitted
    return SystemFits(scores, {title: pd.concat(parts, ignore_index=True) for title, parts in tables.items()}, final)
