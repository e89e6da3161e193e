# Figures and the report, from the tables.

from emofuse.report.catalogue import figure_specs, table_names, tables_of_figures
from emofuse.runtime.digests import file_digest
from emofuse.runtime.locations import PACKAGE


# It fills `figures/`, and keeps copies for Snakemake's own report.
use rule job as draw_figures with:
    input:
        tables=planned(lambda plan, _: list(map(table, tables_of_figures(figure_specs(plan))))),
    output:
        drawn=report(directory(DRAWN), patterns=["{figure}.png"], category="Figures"),
    log:
        log_file("draw_figures"),
    benchmark:
        timing_file("draw_figures")
    localrule: True
    params:
        **runs("draw_figures", figures=lambda plan, _: figure_specs(plan), unit=STUDY.accuracy_unit, notes=notes),


# The report, the summary and the LaTeX tables.
use rule job as publish with:
    input:
        tables=planned(lambda plan, _: list(map(table, table_names(plan)))),
        figures=DRAWN,
        beams=beam_choices(),
    output:
        page=report(RESULTS / "report.html", category="Report"),
        summary=RESULTS / "summary.txt",
    log:
        log_file("publish"),
    benchmark:
        timing_file("publish")
    localrule: True
    params:
        **runs("publish", plan=whole_plan, template=file_digest(PACKAGE / "report/page.html.jinja")),
