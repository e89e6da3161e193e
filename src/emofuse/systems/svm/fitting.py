"""The ranked SVM of one fold, with or without degraded copies."""

from dataclasses import replace

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design, Fold
from emofuse.systems.base import Features, Fit
from emofuse.systems.svm.classifier import RankedSvm
from emofuse.systems.svm.discriminant import fit_discriminant
from emofuse.systems.svm.experiments import describe, ranking_table, run_experiments
from emofuse.systems.svm.fitted import averaged
from emofuse.systems.svm.search import FoldSearch, fixed_features


def fit_svm(svm: RankedSvm, features: Features, design: Design, fold: Fold) -> Fit:
    """The papers' tables come from the originals alone, and from every feature."""
    groups, originals = np.array([group for group, _ in features.columns]), design.originals or design
    fit, tables = _fit_with_copies(svm, features, groups, design, fold) if design.originals else None, {}
    if fit and not (fold.is_final or svm.experiments):
        return fit
    search = FoldSearch(
        fixed_features(features.flat), groups, originals, originals.folds[fold.name], svm.grid, svm.seed
    )
    fit = fit or Fit(*search.fit(search.chosen()), describe(search.chosen()))
    if fold.is_final:
        tables["ranking"] = ranking_table(search, features.columns)
    if svm.experiments:
        tables["experiments"] = run_experiments(search, originals)
        tables["choices on originals"] = pd.DataFrame([{"fold": fold.name} | describe(search.chosen())])
    return replace(fit, tables=tables)


def _fit_with_copies(svm: RankedSvm, features: Features, groups: np.ndarray, design: Design, fold: Fold) -> Fit:
    columns = np.arange(len(groups)) if features.of_voice_alone is None else np.flatnonzero(features.of_voice_alone)
    values = features.flat[:, columns]
    search = FoldSearch(fixed_features(values), groups[columns], design, fold, svm.grid, svm.seed)
    fitted, inner = search.fit(chosen := search.chosen())
    discriminant, linear_inner = fit_discriminant(search)
    fitted = replace(fitted, columns=columns[fitted.columns], discriminant=replace(discriminant, columns=columns))
    return Fit(fitted, averaged(inner, linear_inner), describe(chosen))
