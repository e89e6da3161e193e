"""One run at a time in a study's folder, even when the jobs of a killed run live on.

A run leaves a ticket with its settings, and each of its jobs holds a shared lock on that. The next run waits for
those locks and takes the ticket away, so that a job that is still queued gives up before it touches a file.
"""

import errno
import fcntl
import json
import os
import sys
import uuid
from pathlib import Path
from typing import IO, Any

from emofuse.runtime.errors import InputError

TICKET_VARIABLE = "EMOFUSE_TICKET"  # a cluster's jobs inherit the environment

# A lock lasts while its file is open, and so dies with the process.
_locked: list[IO[str]] = []


def begin_run(folder: Path, study: dict[str, Any]) -> None:
    (tickets := folder / ".runs").mkdir(parents=True, exist_ok=True)
    _locked.append(lock := (tickets / "lock").open("w"))
    if not _taken(lock):
        raise InputError(f"Another run is at work in {folder}. Wait for it, or stop it.")
    for earlier in tickets.glob("*.json"):
        with earlier.open("a") as file:
            if not _taken(file):
                print(f"Jobs of an interrupted run are still at work in {folder}. Waiting for them.", file=sys.stderr)
                fcntl.flock(file, fcntl.LOCK_EX)
            earlier.unlink()
    (ticket := tickets / f"{uuid.uuid4()}.json").write_text(json.dumps(study))
    os.environ[TICKET_VARIABLE] = json.dumps([*_tickets(), str(ticket.resolve())])


def join_run() -> list[dict[str, Any]]:
    """The run's studies as it loaded them, whatever has become of their files since. Outside a run there are none."""
    studies = []
    for ticket in map(Path, _tickets()):
        try:
            _locked.append(file := ticket.open())
            _taken(file, fcntl.LOCK_SH)
            studies.append(json.loads(ticket.read_bytes()))
        except FileNotFoundError:
            raise InputError("A later run has taken over from the one that started this job.") from None
    return studies


def _tickets() -> list[str]:
    """A workflow that imports this one as a module may do so for several studies."""
    return json.loads(os.getenv(TICKET_VARIABLE, "[]"))


def _taken(file: IO[str], how: int = fcntl.LOCK_EX | fcntl.LOCK_NB) -> bool:
    """On a file system without locks, as Lustre may be mounted, a run goes on without their protection."""
    try:
        fcntl.flock(file, how)
    except BlockingIOError:
        return False
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
    return True
