"""Sharing a machine's GPUs among jobs, of one study or of several."""

import time
from collections.abc import Sequence
from contextlib import suppress

from emofuse.runtime.locations import cache_folder

_held: list[object] = []  # until the process ends, as its memory on the GPU is


def claim_gpu(uuids: Sequence[str]) -> int:
    """Wait until no other job has one of these GPUs, and return its place."""
    from filelock import FileLock, Timeout  # slow to import, and seldom needed

    (folder := cache_folder() / "gpus").mkdir(parents=True, exist_ok=True)
    locks = [FileLock(folder / f"{uuid}.lock", blocking=False) for uuid in uuids]
    while True:
        for place, lock in enumerate(locks):
            with suppress(Timeout):
                lock.acquire()
                _held.append(lock)
                return place
        time.sleep(0.5)


def holds_gpu() -> bool:
    return bool(_held)
