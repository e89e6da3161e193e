"""All that emofuse asks of Snakemake beyond its documented interface. pyproject.toml bounds its version for this."""

import json
import os
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import snakemake.workflow
from snakemake.dag import DAG
from snakemake.io import is_flagged
from snakemake.jobs import Job
from snakemake.persistence import MetadataRecord
from snakemake.scheduling.job_scheduler import JobScheduler

from emofuse.runtime.digests import full_digest
from emofuse.runtime.written import PRIVATE, WrittenFiles

_INTERPRETER = sys.executable


def is_main_workflow(workflow: Any, snakefile: Path) -> bool:
    """False where another Snakefile has imported or included this one."""
    return Path(workflow.main_snakefile).resolve() == snakefile.resolve()


def main_snakefile(workflow: Any) -> Path:
    return Path(workflow.main_snakefile)


def command_line_settings(workflow: Any) -> tuple[list[Path], dict[str, Any]]:
    """`--configfile` and `--config`, apart. In `config` they are merged, and YAML has made the speaker 03 into 3."""
    return list(map(Path, workflow.config_settings.configfiles)), dict(workflow.config_settings.config)


def is_cluster_job(workflow: Any) -> bool:
    """Such a job reads the Snakefile again, and has no checkpoint in its graph."""
    return bool(workflow.remote_exec)


def quote_interpreter() -> None:
    """Snakemake puts its path into shell commands unquoted."""
    sys.executable = shlex.quote(_INTERPRETER)


def keep_provenance_with(results: Path, folders: Mapping[Path, Path]) -> None:
    """Keep the record of what each result was made from in `results`, and trust no file that has none.

    Snakemake's own records stay in the working folder, and it takes a file that they do not know of for right.
    `folders` gives, for each folder that a rule fills, that rule's output.
    """
    provenance = _Provenance(results, {str(output): folder for folder, output in folders.items()})
    for name in ("FilePersistence", "DbPersistence"):
        setattr(snakemake.workflow, name, _with_provenance(getattr(snakemake.workflow, name), provenance))
    remove_existing_output = Job.remove_existing_output

    async def make_way(job: Job) -> None:
        provenance.begin(job)
        await remove_existing_output(job)

    Job.remove_existing_output = make_way


@cache
def follow_every_checkpoint() -> None:
    """Snakemake overlooks a finished checkpoint that lies deeper than the jobs that waited for another.

    All that is behind it would then count as up to date.
    """
    update = DAG.update_checkpoint_dependencies

    def is_overlooked(dag: Any, checkpoint: Any) -> bool:
        awaited = {
            path for job in dag.depending[checkpoint] for path in job.input if is_flagged(path, "checkpoint_target")
        }
        is_done = dag.finished(checkpoint) or not dag.needrun(checkpoint)
        return is_done and not awaited.isdisjoint(checkpoint.output) and all(map(os.path.exists, checkpoint.output))

    async def until_none_is_left(dag: Any, jobs: Any = None) -> bool:
        updated = await update(dag, jobs)
        while updated and (overlooked := [job for job in dag.jobs if job.is_checkpoint and is_overlooked(dag, job)]):
            await update(dag, overlooked)
        return updated

    DAG.update_checkpoint_dependencies = until_none_is_left


def redirect_targets(workflow: Any, folders: Mapping[Path, Path]) -> None:
    """Let those folders and their files be asked for. As a `directory()` output, a folder would be emptied."""
    prepare_dag = workflow._prepare_dag

    def redirected(target: str) -> str:
        holders = (
            output for folder, output in folders.items() if Path(target).resolve().is_relative_to(folder.resolve())
        )
        return str(next(holders, target))

    def with_targets_redirected(*arguments: Any, **options: Any) -> None:
        workflow.dag_settings.targets = frozenset(map(redirected, workflow.dag_settings.targets))
        prepare_dag(*arguments, **options)

    workflow._prepare_dag = with_targets_redirected


def before_jobs(workflow: Any, begin: Callable[[], None], hide_settings: bool) -> None:
    """Like `onstart`, which Snakemake ignores in a module.

    With `hide_settings`, a cluster's commands have no `--config`, which Snakemake would quote poorly.
    """
    schedule = JobScheduler.schedule

    def after_beginning(scheduler: JobScheduler) -> Any:
        if scheduler.workflow is workflow and not (workflow.dryrun or workflow.remote_exec or workflow.subprocess_exec):
            begin()
            _calm(scheduler)
            if hide_settings:
                workflow.config_settings.config_args = workflow.config_settings.configfiles = []
        return schedule(scheduler)

    JobScheduler.schedule = after_beginning


def _calm(scheduler: JobScheduler) -> None:
    """Snakemake's limit of 100 jobs a second sets a timer for each finished job, and the timers renew themselves.

    After a few hundred jobs they take most of a core. A limit that the user has lowered stays.
    """
    limit = scheduler.job_rate_limiter
    if limit and limit.max_jobs / limit.timespan >= 100:
        scheduler.job_rate_limiter = None


class _Provenance:
    def __init__(self, results: Path, folders: dict[str, Path]) -> None:
        self.results, self.folders, self.written = results, folders, WrittenFiles(results)
        self._records: dict[str, MetadataRecord | None] = {}

    def holds(self, path: str) -> bool:
        return path.startswith(f"{self.results}/")

    def outputs(self, job: Any) -> list[str]:
        return [str(path) for path in job.output if self.holds(path)]

    def read(self, path: str) -> MetadataRecord | None:
        if path not in self._records:
            try:
                self._records[path] = MetadataRecord.model_validate_json(self._file(path).read_bytes())
            except (OSError, ValueError):
                self._records[path] = None
        return self._records[path]

    def write(self, path: str, record: MetadataRecord) -> None:
        self._file(path).parent.mkdir(parents=True, exist_ok=True)
        self._file(path).write_text(json.dumps(dict(record.items())))
        self._records.pop(path, None)

    def delete(self, path: str) -> bool:
        known = self.read(path) is not None
        self._file(path).unlink(missing_ok=True)
        self._records.pop(path)
        return known

    def begin(self, job: Any) -> None:
        for path in self.outputs(job):
            self.write(path, MetadataRecord(incomplete=True, starttime=time.time()))
            if self.written.is_published(Path(path)):
                self.written.make_way(Path(path))

    def finish(self, job: Any) -> None:
        for path in map(Path, self.outputs(job)):
            if self.written.is_published(path) and path.is_file():
                self.written.record(path)

    def untrusted(self, job: Any) -> list[str]:
        """The outputs that were not finished, were edited since, or are older than an input with other content."""
        outputs = self.outputs(job)
        if job.is_checkpoint and not all(map(os.path.exists, outputs)):  # else no job behind it would be looked at
            return outputs
        for folder in (self.folders[path] for path in outputs if path in self.folders):
            if not all(map(self.written.is_intact, self.written.under(folder))):
                return outputs
        return [path for path in outputs if Path(path).exists() and not self._is_current(path, job)]

    def _is_current(self, path: str, job: Any) -> bool:
        record = self.read(path)
        if not record or record.incomplete or record.endtime is None:
            return False
        if self.written.is_published(Path(path)) and not self.written.is_intact(Path(path)):
            return False
        # By the recorded times, since a copied folder's own say nothing.
        for source in (str(each) for each in job.input if self.holds(each) and not each.is_ancient):
            made, checksum = self.read(source), (record.input_checksums or {}).get(source)
            is_newer = made and made.endtime and made.endtime > record.endtime and Path(source).exists()
            if is_newer and (not checksum or checksum != f"sha256:{full_digest(Path(source))}"):
                return False
        return True

    def _file(self, path: str) -> Path:
        return self.results / PRIVATE / "provenance" / f"{path.removeprefix(f'{self.results}/')}.json"


def _with_provenance(persistence: Any, provenance: _Provenance) -> type:
    class Persistence(persistence):
        def _read_record(self, key: str) -> MetadataRecord | None:
            return provenance.read(key) if provenance.holds(key) else super()._read_record(key)

        def _write_record(self, key: str, record: MetadataRecord) -> None:
            (provenance.write if provenance.holds(key) else super()._write_record)(key, record)

        def _delete_record(self, key: str) -> bool:
            return provenance.delete(key) if provenance.holds(key) else super()._delete_record(key)

        def _mark_incomplete(self, key: str, external_jobid: str | None) -> None:
            if not provenance.holds(key):
                super()._mark_incomplete(key, external_jobid)

        def _filter_incomplete_keys(self, keys: Iterable[str]) -> set[str]:
            return super()._filter_incomplete_keys([key for key in keys if not provenance.holds(key)])

        async def finished(self, job: Any) -> None:
            provenance.finish(job)
            await super().finished(job)

        def has_metadata(self, job: Any) -> bool:
            return bool(provenance.outputs(job)) or super().has_metadata(job)

        def has_outdated_metadata(self, job: Any) -> bool:
            return not provenance.outputs(job) and super().has_outdated_metadata(job)

        def input_changed(self, job: Any, file: Any = None) -> Any:
            changed = super().input_changed(job, file)
            return changed if file is not None else [*changed, *provenance.untrusted(job)]

    return Persistence
