"""The variants of the acoustic system that the 2009 paper compares, in one fold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from emofuse.acoustic.search import FoldSearch, Recipe
from emofuse.acoustic.split import Selection
from emofuse.acoustic.svm import Kernel, Setting
from emofuse.evaluation.decisions import decision_table
from emofuse.evaluation.design import Design

KERNELS = ("linear", "polynomial", "rbf")
BALANCINGS = ("weights", "split")


def run_experiments(search: FoldSearch, design: Design) -> pd.DataFrame:
    """Held-out decisions by experiment and variant, each with the recipe that the fold chose for it."""
    rough = search.rough()
    decisions = (
        (
            {"experiment": experiment, "variant": variant} | describe(recipe),
            search.fold,
            rough.scores(recipe).held_out.predicted,
        )
        for experiment, variant, recipe in _variants(rough, search.chosen())
    )
    return decision_table(design, decisions)


def describe(recipe: Recipe) -> dict[str, Any]:
    kernel = recipe.setting.kernel
    return {
        "features": recipe.selection.count,
        "cost": float(recipe.setting.cost),
        "gamma": kernel.shape if kernel.kind == "rbf" else np.nan,
        "degree": kernel.shape if kernel.kind == "polynomial" else np.nan,
    }


def recipe_of(choice: pd.Series, settings: dict[str, Any]) -> Recipe:
    """The recipe that `describe` gave a row for. `settings` is the study's `acoustic` section."""
    kernel = Kernel(settings["kernel"], float(choice[["gamma", "degree"]].astype(float).sum()))
    return Recipe(Selection(int(choice.features)), Setting(kernel, choice.cost, settings["balancing"]))


def ranking_table(search: FoldSearch, columns: pd.MultiIndex) -> pd.DataFrame:
    """Every feature by its gain ratio on the fold's training rows. Those that never vary come last."""
    preparation = search.outer.preparation
    order = np.concatenate([preparation.order, np.setdiff1d(np.arange(len(columns)), preparation.order)])
    table = columns.to_frame(index=False, name=["group", "feature"]).assign(gain_ratio=preparation.gain_ratios)
    return table.iloc[order].assign(rank=np.arange(1, len(order) + 1))[["rank", "feature", "group", "gain_ratio"]]


def _variants(search: FoldSearch, chosen: Recipe) -> Iterator[tuple[str, str, Recipe]]:
    for count in search.counts:
        yield "count", str(count), search.pilot(count)
    for kind in KERNELS:
        yield "kernel", kind, search.tuned(chosen.selection, kind)
    for balancing in BALANCINGS:
        yield "balancing", balancing, replace(chosen, setting=replace(chosen.setting, balancing=balancing))
    for group, size in pd.Series(search.outer.groups).value_counts(sort=False).items():
        yield "group", group, search.tuned(Selection(size, group), search.settings["kernel"])
