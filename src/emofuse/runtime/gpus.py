"""Sharing a machine's GPUs among jobs, of one study or of several."""

import time
from collections.abc import Sequence
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout

from emofuse.runtime.jobs import log_line
from emofuse.runtime.locations import cache_folder

_held: list[BaseFileLock] = []  # until the process ends, as its memory on the GPU is


def claim_gpu(uuids: Sequence[str]) -> int:
    """Wait until no other job has one of these GPUs, and return its place."""
    (folder := cache_folder() / "gpus").mkdir(parents=True, exist_ok=True)
    locks = [FileLock(folder / f"{uuid}.lock", blocking=False) for uuid in uuids]
    log_line("Waiting for a free GPU.")
    while True:
        for place, lock in enumerate(locks):
            with suppress(Timeout):
                lock.acquire()
                _held.append(lock)
                return place
        time.sleep(0.5)
