"""The variants of the acoustic system that the 2009 paper compares, in one fold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import decision_table
from emofuse.evaluation.design import Design
from emofuse.study.settings import SvmGrid
from emofuse.systems.svm.ensemble import Kernel, SvmParameters
from emofuse.systems.svm.search import FoldSearch, SvmSettings
from emofuse.systems.svm.split import Selection

KERNELS = ("linear", "polynomial", "rbf")
BALANCINGS = ("weights", "split")


def run_experiments(search: FoldSearch, design: Design) -> pd.DataFrame:
    """Held-out decisions by experiment and variant, each with the settings that the fold chose for it."""
    rough = search.rough()
    decisions = (
        (
            {"experiment": experiment, "variant": variant} | describe(settings),
            search.fold,
            rough.scores(settings).held_out.predicted,
        )
        for experiment, variant, settings in _variants(rough, search.chosen())
    )
    return decision_table(design, decisions)


def describe(settings: SvmSettings) -> dict[str, Any]:
    kernel = settings.parameters.kernel
    return {
        "features": settings.selection.count,
        "cost": settings.parameters.cost,
        "gamma": kernel.shape if kernel.kind == "rbf" else np.nan,
        "degree": kernel.shape if kernel.kind == "polynomial" else np.nan,
    }


def described_settings(choice: pd.Series, grid: SvmGrid) -> SvmSettings:
    """Those that `describe` gave the row for."""
    kernel = Kernel(grid.kernel, float(choice[["gamma", "degree"]].astype(float).sum()))
    return SvmSettings(Selection(int(choice.features)), SvmParameters(kernel, choice.cost, grid.balancing))


def ranking_table(search: FoldSearch, columns: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """Every feature by its gain ratio on the fold's training rows. Those that never vary come last."""
    order = np.concatenate([search.outer.order, np.setdiff1d(np.arange(len(columns)), search.outer.order)])
    table = pd.DataFrame(columns, columns=["group", "feature"]).assign(gain_ratio=search.outer.gain_ratios)
    return table.iloc[order].assign(rank=np.arange(1, len(order) + 1))[["rank", "feature", "group", "gain_ratio"]]


def _variants(search: FoldSearch, chosen: SvmSettings) -> Iterator[tuple[str, str, SvmSettings]]:
    for count in search.counts:
        yield "count", str(count), search.pilot(count)
    for kind in KERNELS:
        yield "kernel", kind, search.tuned(chosen.selection, kind)
    for balancing in BALANCINGS:
        yield "balancing", balancing, replace(chosen, parameters=replace(chosen.parameters, balancing=balancing))
    for group, size in pd.Series(search.outer.groups).value_counts(sort=False).items():
        yield "group", group, search.tuned(Selection(size, group), search.grid.kernel)
