"""Reading a study's corpus into its results folder."""

import time
from collections.abc import Iterator
from pathlib import Path

from emofuse.planning.building import plan_study
from emofuse.planning.corpus_plan import CorpusPlan
from emofuse.planning.watch import UNSETTLED, record_version, settled_stamps
from emofuse.runtime.digests import file_stamp, model_files
from emofuse.runtime.kinds import parts_of
from emofuse.runtime.located import LocalFile, ModelFolder
from emofuse.study.settings import Study

TABLES = ("audio", "transcripts", "labels", "details", "skipped")


def store_corpus(study: Study, folder: Path, version: str) -> None:
    """Write the tables, folds, shards and plan. `version` is what `corpus_version` said beforehand."""
    for _ in range(2):  # again if a file changed meanwhile, as those of a first download do
        started_ns = time.time_ns()
        corpus, folds, plan = plan_study(study, folder)
        stamps = settled_stamps([*corpus.sources, *_sources(plan)], started_ns)
        if UNSETTLED not in stamps.values():
            break
    stamps[str(folder / "shards")] = file_stamp(folder / "shards")  # so that they are made again if they are deleted
    for name in TABLES:
        getattr(corpus, name).to_parquet(folder / f"{name}.parquet", index=False)
    folds.to_parquet(folder / "folds.parquet", index=False)
    plan.write(folder / "plan.json")
    record_version(folder, version, stamps)


def _sources(plan: CorpusPlan) -> Iterator[str]:
    """The files beside the corpus whose change must make a new plan."""
    yield from (path for own in plan.recognisers.values() for path in own.files)
    yield from plan.copies.files
    yield from (str(file.path) for file in parts_of(plan, LocalFile))
    for model in parts_of(plan, ModelFolder):
        if not model.trained:
            yield from map(str, [model.location, *model_files(model.location)])
