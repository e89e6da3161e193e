"""The last step of a study: the report, the summary and the LaTeX, from the tables and figures."""

from pathlib import Path

from emofuse.digests import file_digest
from emofuse.report.catalogue import TABLES
from emofuse.report.latex import latex_table
from emofuse.report.page import report_page, summary_text
from emofuse.report.tables import read_table
from emofuse.runtime.written import WrittenFiles
from emofuse.study.stages import Stages


def publish(stages: Stages, tables: list[Path], figures: list[Path], folder: Path) -> None:
    """Write `report.html`, `summary.txt` and `latex/` into the study's folder, and remove what is outdated there."""
    # The predictions are for programs, and far too many to read.
    shown = {path.stem: read_table(path) for path in tables if path.stem != "predictions"}
    checksums = stages.plan["checksums"] | {
        f"tables/{path.name}": file_digest(path) for path in tables if path.stem in TABLES
    }
    page = report_page(stages, shown, [path for path in figures if path.suffix == ".png"], checksums)
    (folder / "report.html").write_text(page, encoding="utf-8")
    (folder / "summary.txt").write_text(summary_text(stages, shown), encoding="utf-8")
    written = WrittenFiles(folder)
    with written.replacing(folder / "latex") as draft:
        for name in shown.keys() & TABLES.keys():
            (draft / f"{name}.tex").write_text(latex_table(shown[name], TABLES[name].title), encoding="utf-8")
    current = [*tables, *figures]
    current += [
        folder / f"hypotheses/{name}/beam-{beam}.parquet" for name in stages.swept for beam in stages.beams(name)
    ]
    current += [path for name in stages.exported for path in written.under(folder / "recognisers" / name)]
    for part in ("tables", "figures", "timings", "hypotheses", "recognisers"):
        written.remove_all_but(current, folder / part)
