"""What every workflow script does around its work: keep a log, show progress, explain a failure."""

import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar

from emofuse.errors import InputError
from emofuse.runs import join_run

SECONDS_BETWEEN_REPORTS = 15
FAILURE_MARK = "Error in"
Item = TypeVar("Item")

_terminal: TextIO | None = None
_job = ""
_last_report = 0.0


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """Send the job's error stream, that of native code too, to the rule's log."""
    global _terminal, _job
    _terminal = os.fdopen(os.dup(2), "w", buffering=1, encoding="utf-8")
    _job = " ".join([snakemake.rule.replace("_", " "), *snakemake.wildcards])
    with Path(snakemake.log[0]).open("w", encoding="utf-8") as log:
        os.dup2(log.fileno(), 2)
    report()
    started = cpu_seconds()
    try:
        join_run()
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, InputError | OSError) else traceback.format_exc()
        for stream in (_terminal, sys.stderr):
            with suppress(OSError):  # the cause may be a full disk
                print(f"\n{FAILURE_MARK} {_job}:\n{cause}\n", file=stream, flush=True)
        raise SystemExit(1) from error
    # Snakemake's benchmark looks only twice a minute, and so misses peaks and short-lived programs.
    peak = max(resource.getrusage(whose).ru_maxrss for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    log_line(f"CPU seconds: {started:.2f} to start, {cpu_seconds() - started:.2f} of work. Peak MiB: {peak // 1024}.")


def cpu_seconds() -> float:
    """Of this process and of the programs that it has run."""
    return sum(os.times()[:4])


def report(news: str = "") -> None:
    """Tell the person at the terminal what the job is doing. Outside a job, say nothing."""
    global _last_report
    _last_report = time.monotonic()
    if _terminal:
        print(f"{_job}: {news}" if news else _job, file=_terminal)


def log_line(text: str) -> None:
    """Write to the job's log. Outside a job there is none."""
    if _terminal:
        print(text, file=sys.stderr)


def progress(items: Sequence[Item], unit: str) -> Iterator[Item]:
    """Yield the items, with a line now and then on how far the job has come."""
    for done, item in enumerate(items):
        if time.monotonic() - _last_report > SECONDS_BETWEEN_REPORTS:
            report(f"{done} of {len(items)} {unit}")
        yield item
