"""Reading a study's corpus into its results folder."""

import json
import time
from pathlib import Path
from typing import Any

from emofuse.corpus.plan import make_plan
from emofuse.corpus.reading import read_corpus
from emofuse.corpus.watch import record_version
from emofuse.evaluation.folds import assign_folds

TABLES = ("audio", "transcripts", "labels", "details", "skipped")


def store_corpus(study: dict[str, Any], folder: Path, version: str) -> None:
    """Write the tables, folds, shards and plan. `version` is what `corpus_version` said beforehand."""
    started_ns = time.time_ns()
    corpus = read_corpus(study, folder)
    folds = assign_folds(corpus.labels, corpus.details, study["folds"], study["seed"])
    plan = make_plan(study, corpus, folds, folder / "shards")
    for name in TABLES:
        getattr(corpus, name).to_parquet(folder / f"{name}.parquet", index=False)
    folds.to_parquet(folder / "folds.parquet", index=False)
    (folder / "plan.json").write_text(json.dumps(plan, indent=1))
    recogniser_sources = [path for own in plan["recognisers"].values() for path in own["sources"]]
    record_version(
        folder / "sources.json", version, [*corpus.sources, *recogniser_sources, *plan["sources"]], started_ns
    )
