"""Reading a study's corpus into its results folder."""

import json
import time
from pathlib import Path
from typing import Any

from emofuse.corpus.plan import plan_study
from emofuse.corpus.watch import record_version

TABLES = ("audio", "transcripts", "labels", "details", "skipped")


def store_corpus(study: dict[str, Any], folder: Path, version: str) -> None:
    """Write the tables, folds, shards and plan. `version` is what `corpus_version` said beforehand."""
    started_ns = time.time_ns()
    corpus, folds, plan = plan_study(study, folder)
    sources = [*corpus.sources, *plan.pop("sources")]
    for name in TABLES:
        getattr(corpus, name).to_parquet(folder / f"{name}.parquet", index=False)
    folds.to_parquet(folder / "folds.parquet", index=False)
    (folder / "plan.json").write_text(json.dumps(plan, indent=1))
    record_version(folder / "sources.json", version, sources, started_ns)
