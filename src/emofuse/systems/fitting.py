"""Fitting any voice system in some folds, from its cached features."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import FoldScores, SystemScores
from emofuse.runtime.jobs import progress
from emofuse.runtime.plain import identity, read_state
from emofuse.study.names import variant_id
from emofuse.systems.base import Extractor, Features, Fitted, VoiceSystem, joined
from emofuse.systems.vectors import vectors_of

Variant = int | str | None  # a copy's number, a condition, or the original
Rows = Sequence[tuple[Variant, np.ndarray]]  # each variant, with the design's rows that have it


@dataclass(frozen=True)
class SystemFits:
    scores: SystemScores
    tables: dict[str, pd.DataFrame]  # `choices`, and the classifier's own
    fitted: dict[str, Fitted]  # by fold


def training_rows(design: Design, copies: int) -> Rows:
    """Those of `design.with_copies`."""
    copied = design.folds[FINAL_FOLD].training
    return [(None, np.arange(len(design.ids))), *((copy + 1, copied) for copy in range(copies))]


def ids_of(design: Design, rows: Rows) -> list[str]:
    return [name if variant is None else variant_id(name, variant) for variant, own in rows for name in design.ids[own]]


def shards_of(extractor: Extractor, files: Sequence[str]) -> list[str]:
    """Each is in a folder named for its extractor."""
    name = identity(extractor)
    return [path for path in files if Path(path).parent.name == name]


def read_features(system: VoiceSystem, files: Sequence[str], design: Design, rows: Rows | None = None) -> Features:
    """By default, of the originals and their copies."""
    rows = rows or training_rows(design, system.copies)
    if not system.extractors:
        return Features(np.arange(len(design.ids))[:, None])
    blocks = [vectors_of(ids_of(design, rows), shards_of(each, files)) for each in system.extractors]
    values = joined(blocks)
    if system.speaker_normalised:
        speakers = [f"{variant} {speaker}" for variant, own in rows for speaker in design.speakers[own]]
        values = normalised_by_speaker(values, np.array(speakers))
    columns = [column for extractor in system.extractors for column in extractor.columns()]
    return Features(values, columns, np.concatenate([extractor.of_voice_alone() for extractor in system.extractors]))


def fit_system(
    system: VoiceSystem, features: Features, design: Design, folds: Sequence[str], kept: Collection[str] = ()
) -> SystemFits:
    """Only originals are scored. What is fitted is returned for the `kept` folds."""
    scores, tables, fitted = {}, dict[str, list[pd.DataFrame]](), {}
    with_copies = design.with_copies(system.copies)
    for name in progress(folds, "folds"):
        fold, fit = design.folds[name], system.classifier.fit(features, with_copies, with_copies.folds[name])
        held_out = fit.fitted.scores(Features(features.values[fold.held_out]))
        scores[name] = FoldScores(held_out, fit.inner.of_rows(slice(len(fold.training))))
        own: Mapping[str, pd.DataFrame] = {"choices": pd.DataFrame([{"fold": name} | fit.choices])} | fit.tables
        for title, table in own.items():
            tables.setdefault(title, []).append(table)
        if name in kept:
            fitted[name] = fit.fitted
    return SystemFits(scores, {title: pd.concat(parts, ignore_index=True) for title, parts in tables.items()}, fitted)


def fitted_by_fold(
    system: VoiceSystem, states: Sequence[str], files: Sequence[str], design: Design, folds: Sequence[str]
) -> dict[str, Fitted]:
    """From the stored `states`. What only a pickle could hold is fitted again, to the same result."""
    if system.classifier.why_unsaved:
        return fit_system(system, read_features(system, files, design), design, folds, folds).fitted
    return {fold: fitted for path in states for fold, fitted in read_state(path, dict[str, Fitted]).items()}
