"""Where a finished study's time and memory went, by rule: `python benchmarks/job_profile.py results/NAME`."""

import re
import sys
from pathlib import Path

import pandas as pd

COST = re.compile(r"([\d.]+) of work\. Peak MiB: (\d+)")
LATE_IMPORT = re.compile(r"^import time: +(\d+)", re.MULTILINE)  # logged under PYTHONPROFILEIMPORTTIME


def jobs_of(results: Path) -> pd.DataFrame:
    """A row for each job: seconds by Snakemake's benchmark, CPU seconds of work without imports, and peak MiB."""
    rows = []
    for timing in (results / "timings").rglob("*.tsv"):
        name, measured = timing.relative_to(results / "timings"), pd.read_csv(timing, sep="\t").iloc[0]
        log = (results / "logs" / name.with_suffix(".log")).read_text()
        work, peak = map(float, COST.findall(log)[-1])
        work -= sum(map(int, LATE_IMPORT.findall(log))) / 1e6
        rows.append((name.parts[0].removesuffix(".tsv"), measured.s, max(work, 0), max(peak, measured.max_rss)))
    return pd.DataFrame(rows, columns=["rule", "seconds", "work", "peak"])


def by_rule(jobs: pd.DataFrame) -> pd.DataFrame:
    columns = {"jobs": ("seconds", "size"), "seconds": ("seconds", "sum"), "longest": ("seconds", "max")}
    table = jobs.groupby("rule").agg(**columns, work=("work", "sum"), peak=("peak", "max"))
    return table.sort_values("seconds", ascending=False).round(1)


if __name__ == "__main__":
    print(by_rule(jobs_of(Path(sys.argv[1]))).to_string())
