"""Reading a study's corpus into its results folder."""

import json
import time
from pathlib import Path
from typing import Any

from emofuse.corpus.plan import plan_study
from emofuse.corpus.watch import UNSETTLED, record_version, settled_stamps
from emofuse.digests import file_stamp

TABLES = ("audio", "transcripts", "labels", "details", "skipped")


def store_corpus(study: dict[str, Any], folder: Path, version: str) -> None:
    """Write the tables, folds, shards and plan. `version` is what `corpus_version` said beforehand."""
    for _ in range(2):  # again if a file changed meanwhile, as those of a first download do
        started_ns = time.time_ns()
        corpus, folds, plan = plan_study(study, folder)
        stamps = settled_stamps([*corpus.sources, *plan.pop("sources")], started_ns)
        if UNSETTLED not in stamps.values():
            break
    stamps[str(folder / "shards")] = file_stamp(folder / "shards")  # so that they are made again if they are deleted
    for name in TABLES:
        getattr(corpus, name).to_parquet(folder / f"{name}.parquet", index=False)
    folds.to_parquet(folder / "folds.parquet", index=False)
    (folder / "plan.json").write_text(json.dumps(plan, indent=1))
    record_version(folder / "sources.json", version, stamps)
