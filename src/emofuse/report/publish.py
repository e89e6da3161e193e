"""The last step of a study: the report, the summary and the LaTeX, from the tables and figures."""

from pathlib import Path

from emofuse.digests import file_digest
from emofuse.report.catalogue import FIGURES, TABLES
from emofuse.report.latex import latex_table
from emofuse.report.page import report_page, summary_text
from emofuse.report.tables import read_table
from emofuse.study.stages import Stages


def publish(stages: Stages, tables: list[Path], figures: list[Path], folder: Path) -> None:
    """Write `report.html`, `summary.txt` and `latex/` into the study's folder."""
    _remove_outdated(folder, keep={*tables, *figures})
    # The predictions are for programs, and far too many to read.
    shown = {path.stem: read_table(path) for path in tables if path.stem != "predictions"}
    checksums = stages.plan["checksums"] | {
        f"tables/{path.name}": file_digest(path) for path in tables if path.stem in TABLES
    }
    page = report_page(stages, shown, [path for path in figures if path.suffix == ".png"], checksums)
    (folder / "report.html").write_text(page, encoding="utf-8")
    (folder / "summary.txt").write_text(summary_text(stages, shown), encoding="utf-8")
    (folder / "latex").mkdir(exist_ok=True)
    for name in shown.keys() & TABLES.keys():
        (folder / f"latex/{name}.tex").write_text(latex_table(shown[name], TABLES[name].title), encoding="utf-8")


def _remove_outdated(folder: Path, keep: set[Path]) -> None:
    """A table or figure that the study no longer makes must not pass for one of its results."""
    made = [folder / f"tables/{name}.csv" for name in TABLES]
    endings = ("dev", "test", "count")
    made += [
        path
        for path in folder.glob("figures/*.p[dn][fg]")
        if path.stem.partition("-")[0] in FIGURES and path.stem.rpartition("-")[2] in endings
    ]
    for path in set(made) - keep:
        path.unlink(missing_ok=True)
