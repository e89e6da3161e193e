"""What every workflow script does around its work. A script imports this before any library."""

import os
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import FAILURE_MARK, announce, cpu_seconds, log_line
from emofuse.runtime.runs import join_run
from emofuse.runtime.startup import tune_process

tune_process()


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """Send the job's error stream, that of native code too, to the rule's log, and explain a failure."""
    terminal = os.fdopen(os.dup(2), "w", buffering=1, encoding="utf-8")
    job, started = " ".join([snakemake.rule.replace("_", " "), *snakemake.wildcards]), cpu_seconds()
    try:
        join_run()
        with Path(snakemake.log[0]).open("w", encoding="utf-8") as log:
            os.dup2(log.fileno(), 2)
        announce(job, terminal, snakemake.log[0])
        yield
        # Snakemake's benchmark looks only twice a minute, and so misses peaks and short-lived programs.
        peak = max(resource.getrusage(whose).ru_maxrss for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        log_line(f"CPU seconds: {started:.2f} to start, {cpu_seconds() - started:.2f} of work. Peak MiB: {peak >> 10}.")
    except Exception as error:
        cause = str(error) if isinstance(error, InputError | OSError) else traceback.format_exc()
        for stream in (terminal, sys.stderr):
            with suppress(OSError):  # the cause may be a full disk
                print(f"\n{FAILURE_MARK} {job}:\n{cause}\n", file=stream, flush=True)
        raise SystemExit(1) from error
