"""The report: one HTML file that opens offline, and the few lines that end a run."""

import base64
import platform
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from emofuse import __version__
from emofuse.planning.plan import Plan
from emofuse.report.catalogue import FIGURES, TABLES, figure_specs
from emofuse.report.display import for_display, with_interval
from emofuse.report.findings import findings
from emofuse.runtime.code import NUMERIC_LIBRARIES, installed_version

SECTIONS = ("Systems", "Words", "Fusion", "Voice", "Corpus")
OPEN_UP_TO, MOST_ROWS = 24, 1000


def report_page(plan: Plan, tables: dict[str, pd.DataFrame], figures: Path, checksums: dict[str, str]) -> str:
    """`figures` is their folder."""
    sections: dict[str, dict[str, list[dict[str, Any]]]] = {name: {"figures": [], "tables": []} for name in SECTIONS}
    for kind, item in FIGURES.items():
        names = [spec.name for spec in figure_specs(plan) if spec.kind == kind]
        images = {name: base64.b64encode((figures / f"{name}.png").read_bytes()).decode() for name in names}
        if images:
            sections[item.section]["figures"].append({"item": item, "images": images})
    for name, item in TABLES.items():
        if name in tables:
            rows = len(tables[name])
            shown = for_display(tables[name].head(MOST_ROWS))
            sections[item.section]["tables"].append(
                {"name": name, "item": item, "shown": shown, "rows": rows, "open": rows <= OPEN_UP_TO}
            )
    libraries = sorted([*NUMERIC_LIBRARIES.values(), "pandas", "snakemake"])
    environment = Environment(loader=PackageLoader("emofuse.report", ""), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("page.html.jinja").render(
        name=plan.study.name,
        notes=plan.corpus.notes,
        findings=findings(tables, plan.study.accuracy_unit, plan.lineup),
        remarks=plan.lineup.remarks,
        counts=_counts(tables),
        left_out=plan.left_out(),
        telephone=plan.has_audio and plan.facts.band == "telephone",
        sections={name: section for name, section in sections.items() if section["figures"] or section["tables"]},
        study=yaml.safe_dump(plan.study.document, sort_keys=False, allow_unicode=True, default_flow_style=None),
        versions={"emofuse": __version__, "Python": platform.python_version()}
        | {name: number for name in libraries if (number := installed_version(name))},
        checksums=checksums,
    )


def summary_text(plan: Plan, tables: dict[str, pd.DataFrame]) -> str:
    scores = tables["scores"]
    width = scores.system.str.len().max() + 2
    lines = [f"{'system':{width}}split  {'UAR (95% interval)':23}WAR"]
    lines += [
        f"{row.system:{width}}{row.split:7}{with_interval(row.uar, row.uar_low, row.uar_high):23}{row.war:.1f}"
        for row in scores.itertuples()
    ]
    return (
        "\n".join(
            [
                *lines,
                "",
                f"The final system is {plan.lineup.final}. {_counts(tables)}",
                *plan.lineup.remarks,
                *plan.corpus.notes,
                *(f"Left out. {reason}" for reason in plan.left_out()),
            ]
        )
        + "\n"
    )


def _counts(tables: dict[str, pd.DataFrame]) -> str:
    return f"{tables['corpus'].utterances.sum():,} utterances were scored and {len(tables['skipped']):,} skipped."
