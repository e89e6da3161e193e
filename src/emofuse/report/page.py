"""The report: one HTML file that opens offline, and the few lines that end a run."""

import base64
import platform
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from emofuse import __version__
from emofuse.digests import NUMERIC_LIBRARIES, installed_version
from emofuse.report.catalogue import FIGURES, TABLES
from emofuse.report.display import for_display, with_interval
from emofuse.report.findings import findings
from emofuse.study.stages import Stages

SECTIONS = ("Systems", "Words", "Fusion", "Voice", "Corpus")
OPEN_UP_TO, MOST_ROWS = 24, 1000


def report_page(stages: Stages, tables: dict[str, pd.DataFrame], figures: list[Path], checksums: dict[str, str]) -> str:
    sections: dict[str, dict[str, list[dict[str, Any]]]] = {name: {"figures": [], "tables": []} for name in SECTIONS}
    for kind, item in FIGURES.items():
        images = {
            path.stem: base64.b64encode(path.read_bytes()).decode() for path in figures if path.stem.startswith(kind)
        }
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
        name=stages.study["name"],
        notes=stages.plan["notes"],
        findings=findings(tables, stages.study["accuracy_unit"], stages.plan["final"]),
        counts=_counts(tables),
        left_out=stages.left_out(),
        telephone=stages.acoustic and stages.plan["band"] == "telephone",
        sections={name: section for name, section in sections.items() if section["figures"] or section["tables"]},
        study=yaml.safe_dump(stages.study, sort_keys=False, allow_unicode=True, default_flow_style=None),
        versions={"emofuse": __version__, "Python": platform.python_version()}
        | {name: number for name in libraries if (number := installed_version(name))},
        checksums=checksums,
    )


def summary_text(stages: Stages, tables: dict[str, pd.DataFrame]) -> str:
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
                f"The final system is {stages.plan['final']}. {_counts(tables)}",
                *stages.plan["notes"],
                *(f"Left out. {reason}" for reason in stages.left_out()),
            ]
        )
        + "\n"
    )


def _counts(tables: dict[str, pd.DataFrame]) -> str:
    return f"{tables['corpus'].utterances.sum():,} utterances were scored and {len(tables['skipped']):,} skipped."
