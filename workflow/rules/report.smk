# Figures and the report, from the tables.


rule draw_figure:
    input:
        tables=planned(lambda _, wildcards: map(table, tables_of_figure(wildcards.figure))),
    output:
        png=report(STUDY / "figures/{figure}.png", category="Figures"),
        pdf=STUDY / "figures/{figure}.pdf",
    log:
        log_file("draw_figure/{figure}"),
    benchmark:
        timing_file("draw_figure/{figure}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        unit=SETTINGS["accuracy_unit"],
        notes=NOTES,
        code=code("draw_figure"),
    script:
        "../scripts/draw_figure.py"


rule publish:
    """The report, the summary and the LaTeX tables."""
    input:
        plan=CORPUS.plan,
        tables=planned(lambda stages, _: map(table, table_names(stages) + ["decoding-cost"] * bool(stages.decodings))),
        figures=planned(lambda stages, _: expand(rules.draw_figure.output, figure=figure_names(stages))),
    output:
        page=report(STUDY / "report.html", category="Report"),
        summary=STUDY / "summary.txt",
    log:
        log_file("publish"),
    benchmark:
        timing_file("publish")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        study=SETTINGS,
        template=file_digest(PACKAGE / "report/page.html.jinja"),
        code=code("publish"),
    script:
        "../scripts/publish.py"
