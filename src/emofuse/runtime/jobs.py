"""How library code tells of its progress. Outside a job of the workflow it says nothing."""

import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

from emofuse.runtime.gpus import holds_gpu

SECONDS_BETWEEN_REPORTS = 15
FAILURE_MARK = "Error in"
Item = TypeVar("Item")

_terminal: TextIO | None = None
_job = _log = ""
_last_report = 0.0


def announce(job: str, terminal: TextIO, log: str) -> None:
    global _terminal, _job, _log
    _terminal, _job, _log = terminal, job, log
    report()


def report(news: str = "") -> None:
    """Tell the person at the terminal what the job is doing."""
    global _last_report
    _last_report = time.monotonic()
    if _terminal:
        print(f"{_job}: {news}" if news else _job, file=_terminal)


def is_job() -> bool:
    return _terminal is not None


def log_line(text: str) -> None:
    if _terminal:
        print(text, file=sys.stderr)


def error_place() -> str:
    """Where what native code prints has gone."""
    return f"in {_log}" if _log else "above"


def progress(items: Sequence[Item], unit: str) -> Iterator[Item]:
    """Yield the items, with a line now and then on how far the job has come."""
    for done, item in enumerate(items):
        if time.monotonic() - _last_report > SECONDS_BETWEEN_REPORTS:
            report(f"{done} of {len(items)} {unit}")
        yield item


def cpu_seconds() -> float:
    """Of this process and of the programs that it has run."""
    return sum(os.times()[:4])


@contextmanager
def costed(record: str, earlier: Sequence[str] = ()) -> Iterator[None]:
    """Note the work's CPU time, with that of `earlier` records. It has a file of its own, since it alone varies."""
    started = cpu_seconds()
    yield
    seconds = cpu_seconds() - started + sum(map(cost_in, earlier))
    Path(record).write_text(json.dumps({"cpu_seconds": seconds, "on_gpu": holds_gpu() or any(map(used_gpu, earlier))}))


def cost_in(record: str) -> float:
    return json.loads(Path(record).read_bytes())["cpu_seconds"]


def used_gpu(record: str) -> bool:
    return json.loads(Path(record).read_bytes())["on_gpu"]
