"""The last step of a study: the report, the summary and the LaTeX, from the tables and figures."""

from pathlib import Path

from emofuse.planning.plan import Plan
from emofuse.report.catalogue import FOR_PROGRAMS, TABLES
from emofuse.report.latex import latex_table
from emofuse.report.page import report_page, summary_text
from emofuse.report.tables import read_table
from emofuse.runtime.digests import file_digest
from emofuse.runtime.written import WrittenFiles
from emofuse.study.names import beam_name


def publish(plan: Plan, tables: list[Path], folder: Path) -> None:
    """Write `report.html`, `summary.txt` and `latex/` into the study's folder, and remove what is outdated there."""
    shown = {path.stem: read_table(path) for path in tables if path.stem not in FOR_PROGRAMS}
    checksums = plan.facts.checksums | {
        f"recogniser {name}": own.checksum for name, own in plan.corpus.recognisers.items() if own.checksum
    }
    checksums |= {f"tables/{path.name}": file_digest(path) for path in tables if path.stem in TABLES}
    (folder / "report.html").write_text(report_page(plan, shown, folder / "figures", checksums), encoding="utf-8")
    (folder / "summary.txt").write_text(summary_text(plan, shown), encoding="utf-8")
    written = WrittenFiles(folder)
    with written.replacing(folder / "latex") as draft:
        for name in shown.keys() & TABLES.keys():
            (draft / f"{name}.tex").write_text(latex_table(shown[name], TABLES[name].title), encoding="utf-8")
    current = [
        *tables,
        *(
            folder / f"hypotheses/{name}/beam-{beam_name(beam)}.parquet"
            for name in plan.swept
            for beam in plan.beams(name)
        ),
        *(path for name in plan.exported for path in written.under(folder / "recognisers" / name)),
    ]
    for part in ("tables", "timings", "hypotheses", "recognisers"):
        written.remove_all_but(current, folder / part)
