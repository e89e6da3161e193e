"""How figures look: fit for print, and readable in greyscale and by the colour-blind."""

import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MAIN_FONT = "DejaVu Sans"
# Okabe and Ito's colours. Each series also has its own marker and dash.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLACK = len(COLOURS) - 1
MARKERS = "os^Dv<>PX"
DASHES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)))


def new_figure(panels: int) -> tuple[Figure, list[Axes]]:
    matplotlib.rc("font", size=9, family=[MAIN_FONT])
    matplotlib.rc("text", parse_math=False)
    matplotlib.rc("pdf", fonttype=42)
    matplotlib.rc("axes", grid=True, axisbelow=True)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("grid", color="0.92")
    figure = Figure(figsize=(7.2 if panels > 1 else 5.4, 3.3 if panels > 2 else 3.9), layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def draw_series(
    axes: Axes,
    number: int,
    label: str,
    x: Iterable[float],
    y: Iterable[float],
    band: tuple[Iterable[float], Iterable[float]] | None,
) -> None:
    colour = COLOURS[number % len(COLOURS)]
    style = {
        "marker": MARKERS[number % len(MARKERS)],
        "linestyle": DASHES[number % len(DASHES)],
        "markersize": 4,
    }
    axes.plot(np.asarray(x), np.asarray(y), color=colour, linewidth=1.3, label=drawable(label), **style)  # type: ignore[arg-type]
    if band:
        low, high = map(np.asarray, band)
        if len(low) > 1:
            axes.fill_between(np.asarray(x), low, high, color=colour, alpha=0.13, linewidth=0)
        else:
            axes.vlines(np.asarray(x), low, high, color=colour, linewidth=1)


def draw_level(axes: Axes, label: str, level: float, number: int | None) -> None:
    """A level line in the colour of series `number`, or with none, the faint one of chance."""
    colour, dashes = ("0.45", ":") if number is None else (COLOURS[number % len(COLOURS)], (0, (8, 3)))
    axes.axhline(level, color=colour, linestyle=dashes, linewidth=1, label=drawable(label))


def save_figure(figure: Figure, title: str, notes: Sequence[str], paths: Iterable[str | Path]) -> None:
    """No date goes into the files, so that the same numbers give the same bytes."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=min(len(labels), 4 if len(figure.axes) > 2 else 3),
        frameon=False,
    )
    figure.suptitle(
        "\n".join([drawable(title), *textwrap.wrap(" ".join(notes), 13 * int(figure.get_figwidth()))]),
        fontsize=9.5,
    )
    for path in map(Path, paths):
        figure.savefig(path, dpi=160, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
        figure.set_layout_engine("none")  # laid out once, for every format


def drawable(text: str) -> str:
    """Bring in an installed font for each character that needs one, or else spell out its code point."""
    drawn = []
    for character in text:
        font = _font_with(character)
        if font and font not in matplotlib.rcParams["font.family"]:
            matplotlib.rcParams["font.family"] = [*matplotlib.rcParams["font.family"], font]
        drawn.append(character if font else f"[U+{ord(character):04X}]")
    # Matplotlib keeps a label that starts with an underscore out of the legend.
    return "".join(drawn) if not text.startswith("_") else " " + "".join(drawn)


@cache
def _font_with(character: str) -> str | None:
    families = sorted({font.name for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name})
    for family in [MAIN_FONT, *families]:
        if font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family]))).get_char_index(
            ord(character)
        ):
            return family
    return None
