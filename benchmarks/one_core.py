"""What every benchmark shares. Import it first: it pins the process, and all that it starts, to one core."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

ALL_CORES = os.sched_getaffinity(0)
os.sched_setaffinity(0, {int(os.getenv("EMOFUSE_CORE", max(ALL_CORES)))})
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.getenv("EMOFUSE_DATA", ROOT.parent / "shared/data"))
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def side_by_side(title: str, ours: Callable[[], object], peer: Callable[[], object], rounds: int = 3) -> None:
    """Alternate the two, so that a drift in the machine's speed touches both, and print the medians."""
    pairs = [(timed(ours)[0], timed(peer)[0]) for _ in range(rounds)]
    report(title, *(statistics.median(side) for side in zip(*pairs, strict=True)))


def report(title: str, ours: float, peer: float) -> None:
    print(f"{title}: emofuse {ours:.2f} s, peer {peer:.2f} s, {peer / ours:.1f} times as fast", flush=True)


def emofuse(*arguments: object, cwd: Path | None = None) -> tuple[float, float]:
    """Run the command. Return its seconds, and the peak memory in MiB of its largest process."""
    command, started = [sys.executable, "-m", "emofuse", *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(errors)
    return time.perf_counter() - started, usage.ru_maxrss / 1024
