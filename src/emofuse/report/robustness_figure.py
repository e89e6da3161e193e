"""Recall and word accuracy under each condition."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from emofuse.report.style import BLACK, COLOURS, MARKERS, drawable, new_figure
from emofuse.study.names import FINAL

MOST_SYSTEMS = 7


def robustness_figure(table: pd.DataFrame, classes: int, unit: str) -> Figure:
    conditions, has_words = list(table.condition.unique()), table.wa.notna().any()
    figure, panels = new_figure(2 if has_words else 1)
    systems = sorted(table.system.unique(), key=lambda name: name != FINAL)[:MOST_SYSTEMS]
    places = np.arange(len(conditions))
    for number, system in enumerate(systems):
        rows, colour = table[table.system == system], COLOURS[number]
        heights = places + 0.7 * ((number + 0.5) / len(systems) - 0.5)
        panels[0].hlines(heights, rows.uar_low, rows.uar_high, color=colour, linewidth=0.8)
        panels[0].plot(rows.uar, heights, MARKERS[number], color=colour, markersize=3.5, label=drawable(system))
    panels[0].axvline(100 / classes, color="0.45", linestyle=":", linewidth=1, label="chance")
    panels[0].set_xlabel("Unweighted average recall (%)")
    if has_words:
        panels[1].barh(places, table.drop_duplicates("condition").wa, 0.5, color=COLOURS[BLACK], alpha=0.45)
        panels[1].set_xlabel(f"{unit.capitalize()} accuracy (%)")
    for axes in panels:
        axes.set_yticks(places, conditions if axes is panels[0] else [""] * len(conditions))
        axes.set_ylim(len(conditions) - 0.5, -0.5)
        axes.grid(axis="y", visible=False)
        for between in places[1:] - 0.5:
            axes.axhline(between, color="0.85", linewidth=0.6)
    return figure
