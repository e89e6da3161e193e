"""The figures. Each is drawn from the published tables alone, so the two cannot disagree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from emofuse.report.catalogue import FigureSpec
from emofuse.report.detection_figure import detection_figure
from emofuse.report.robustness_figure import robustness_figure
from emofuse.report.style import BLACK, draw_level, draw_series, new_figure, save_figure
from emofuse.report.tables import SIMULATION_NOTE
from emofuse.study.names import REFERENCE, SIMULATED
from emofuse.systems.registry import CONFIDENCE_WEIGHTED

SPLIT_NAMES = {"dev": "cross-validated on the training speakers", "test": "on the test split"}
MEASURE_NAMES = {"uar": "Unweighted average recall (%)", "war": "Weighted average recall (%)"}


@dataclass(frozen=True)
class Sheet:
    figure: Figure
    title: str
    recognisers: frozenset[str] = frozenset()  # those that it shows


class Figures:
    """`unit` is what recognition accuracy counts."""

    def __init__(self, tables: dict[str, pd.DataFrame], unit: str) -> None:
        self.tables, self.unit = tables, unit

    def draw(self, spec: FigureSpec) -> Sheet:
        drawings: dict[str, Callable[[], Sheet]] = {
            "detection": lambda: self.detection(spec.split),
            "sweep": lambda: self.sweep(spec.classifier, spec.split),
            "cost": lambda: self.cost(spec.split),
            "systems": lambda: self.systems(spec.split),
            "recognisers": lambda: self.recognisers(spec.split),
            "feature-count": self.feature_count,
            "robustness": self.robustness,
        }
        return drawings[spec.kind]()

    def save(self, specs: Iterable[FigureSpec], notes: Sequence[str], folder: Path) -> None:
        for spec in specs:
            sheet = self.draw(spec)
            own_notes = [*notes, SIMULATION_NOTE] if SIMULATED in sheet.recognisers else notes
            save_figure(
                sheet.figure, sheet.title, own_notes, [folder / f"{spec.name}.{kind}" for kind in ("png", "pdf")]
            )

    def detection(self, split: str) -> Sheet:
        target = self.tables["operating-points"].label.iloc[0]
        return Sheet(
            detection_figure(self._of_split("predictions", split), target), f"Detecting {target}, {SPLIT_NAMES[split]}"
        )

    def robustness(self) -> Sheet:
        table = self.tables["robustness"]
        split = table.split.iloc[0]
        figure = robustness_figure(table, len(self._of_split("corpus", split)), self.unit)
        return Sheet(figure, f"Simulated conditions: {table.utterances.iloc[0]} utterances, {SPLIT_NAMES[split]}")

    def sweep(self, classifier: str, split: str) -> Sheet:
        """The first recogniser with each kind of training, and the others with matched training."""
        rows = self._of_split("sweep", split)
        plain = CONFIDENCE_WEIGHTED.get(classifier, classifier)
        reference = rows[(rows.recogniser == REFERENCE) & (rows.classifier == plain)]
        rows = rows[(rows.recogniser != REFERENCE) & (rows.classifier == classifier)]
        rows = rows[(rows.recogniser == rows.recogniser.iloc[0]) | (rows.training == "matched")]
        figure, panels = new_figure(2)
        for axes, measure in zip(panels, MEASURE_NAMES, strict=True):
            x = self._x_column(axes, rows)
            for number, ((recogniser, training), curve) in enumerate(
                rows.groupby(["recogniser", "training"], sort=False)
            ):
                _curve(
                    axes,
                    number,
                    f"{recogniser}, {training} training",
                    curve,
                    x,
                    measure,
                    band=training == "matched",
                )
            for level in reference[measure]:
                draw_level(axes, "reference transcripts", level, BLACK)
            self._finish(axes, measure, split)
        return Sheet(figure, f"{classifier}, {SPLIT_NAMES[split]}", frozenset(rows.recogniser))

    def systems(self, split: str) -> Sheet:
        words, fused = (self._of_split(name, split) for name in ("words-by-beam", "fusion-by-beam"))
        first = words.recogniser.iloc[0]
        figure, (axes,) = new_figure(1)
        x = self._x_column(axes, words[words.recogniser == first])
        for number, (name, rows) in enumerate({"fusion": fused, "words": words}.items()):
            _curve(axes, number, f"{name}, {first}", rows[rows.recogniser == first], x)
        draw_level(axes, "acoustic", self._of_split("scores", split).query("system == 'acoustic'").uar.item(), BLACK)
        self._finish(axes, "uar", split)
        return Sheet(figure, f"Voice, words and both, {SPLIT_NAMES[split]}", frozenset([first]))

    def recognisers(self, split: str) -> Sheet:
        figure, panels = self._alone_and_fused(split)
        for axes, rows in panels:
            x = self._x_column(axes, rows)
            for number, (recogniser, curve) in enumerate(rows.groupby("recogniser", sort=False)):
                is_reference = recogniser == REFERENCE
                _curve(axes, BLACK if is_reference else number, "references" if is_reference else recogniser, curve, x)
            self._finish_panel(axes, split)
        title = f"Recall against {'recognition accuracy' if x == 'wa' else 'the beam'}, {SPLIT_NAMES[split]}"
        return Sheet(figure, title, frozenset(rows.recogniser))

    def cost(self, split: str) -> Sheet:
        figure, panels = self._alone_and_fused(split)
        costs = self.tables["decoding-cost"][["recogniser", "beam", "cpu_per_audio_hour"]]
        for axes, rows in panels:
            for number, (recogniser, curve) in enumerate(rows.groupby("recogniser", sort=False)):
                if len(curve := curve.merge(costs)):
                    _curve(axes, number, recogniser, curve, "cpu_per_audio_hour")
            axes.set(xscale="log", xlabel="CPU seconds for an hour of audio")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter(NullFormatter())
            self._finish_panel(axes, split)
        uncounted = " (time on a GPU is not counted)" if self.tables["decoding-cost"].on_gpu.any() else ""
        return Sheet(figure, f"Recall against decoding cost{uncounted}, {SPLIT_NAMES[split]}")

    def _alone_and_fused(self, split: str) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
        figure, (left, right) = new_figure(2)
        right.sharey(left)
        left.set_title("The words alone")
        right.set_title("Fused with the voice")
        return figure, [(left, self._of_split("words-by-beam", split)), (right, self._of_split("word-gain", split))]

    def _finish_panel(self, axes: Axes, split: str) -> None:
        fused = self._of_split("word-gain", split).iloc[0]
        draw_level(axes, "the voice alone", fused.uar - fused.gain, BLACK)
        self._finish(axes, "uar", split)

    def feature_count(self) -> Sheet:
        rows = self.tables["feature-count"]
        figure, (axes,) = new_figure(1)
        for number, (split, curve) in enumerate(rows.groupby("split")):
            _curve(axes, number, split, curve, "features")
        counts = sorted(set(rows.features))
        axes.set(xscale="log", xlabel="Features kept, by gain ratio")
        axes.set_xticks(counts, [str(count) for count in counts])
        axes.xaxis.set_minor_formatter(NullFormatter())
        self._finish(axes, "uar", "dev")
        return Sheet(figure, "Recall against the number of acoustic features")

    def _of_split(self, name: str, split: str) -> pd.DataFrame:
        table = self.tables[name]
        return table[table.split == split]

    def _x_column(self, axes: Axes, rows: pd.DataFrame) -> str:
        known = rows.wa.notna().all()
        axes.set_xlabel(f"{self.unit.capitalize()} accuracy (%)" if known else "Decoder beam")
        return "wa" if known else "beam"

    def _finish(self, axes: Axes, measure: str, split: str) -> None:
        sizes = self._of_split("corpus", split).utterances
        draw_level(
            axes,
            "chance",
            100 / len(sizes) if measure == "uar" else 100 * sizes.max() / sizes.sum(),
            None,
        )
        axes.set_ylabel(MEASURE_NAMES[measure])


def _curve(
    axes: Axes, number: int, label: str, rows: pd.DataFrame, x: str, measure: str = "uar", band: bool = True
) -> None:
    rows = rows.sort_values(x, kind="stable")
    if len(rows) == 1 and rows[x].isna().all():  # with neither a beam nor an accuracy, it has no place on the axis
        draw_level(axes, label, rows[measure].item(), number)
        return
    draw_series(
        axes,
        number,
        label,
        rows[x],
        rows[measure],
        (rows[f"{measure}_low"], rows[f"{measure}_high"]) if band else None,
    )
