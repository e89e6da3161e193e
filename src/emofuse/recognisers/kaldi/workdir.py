"""A scratch folder in which Kaldi's programs run."""

import errno
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import log_line

# Where an install keeps its programs: a plain folder, a conda environment or a source tree.
PROGRAM_FOLDERS = ("bin", "src/*bin", "tools/openfst/bin")
LOGGED_LINES = 20  # Kaldi writes a line for each utterance, and its summary last


@dataclass(frozen=True)
class KaldiWorkdir:
    """Commands name only files in the folder, and utterances and words only by number.

    So nothing that a user wrote ever reaches the shell.
    """

    folder: Path
    programs: Path

    def run(self, command: str, may_find_nothing: bool = False) -> str:
        """Run a shell pipeline and return what it prints.

        Kaldi's programs exit with 1 when no utterance gave a result, which a narrow beam can bring about.
        """
        folders = [
            self.programs,
            *(found for pattern in PROGRAM_FOLDERS for found in sorted(self.programs.glob(pattern))),
        ]
        path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", os.defpath)])
        environment = os.environ | {
            "PATH": path,
            "LC_ALL": "C",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            check=False,
        )
        log = done.stderr.decode(errors="replace")
        log_line("\n".join([f"$ {command}", *log.splitlines()[-LOGGED_LINES:]]))
        if not shutil.disk_usage(self.folder).free:  # some of the programs then cut a file short and say nothing
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.folder))
        if missing := re.search(r"(\S+): command not found", log):
            raise InputError(
                f"The program {missing[1]} is not in {self.programs}. This recogniser needs Kaldi, OpenFst and OpenGRM."
            )
        causes = [line for line in log.splitlines() if re.match("ERROR|FATAL|ASSERTION", line)]
        if done.returncode and (causes or not may_find_nothing or done.returncode != 1):
            words = "\n".join(list(dict.fromkeys(causes))[:5] or log.splitlines()[-3:])
            raise InputError(f"A Kaldi command failed with status {done.returncode}: {command}\n{words}")
        return done.stdout.decode()

    def read(self, name: str) -> list[str]:
        return (self.folder / name).read_text(encoding="utf-8").splitlines()

    def write(self, name: str, lines: Iterable[object]) -> None:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@contextmanager
def kaldi_workdir(folder: Path, programs: Path) -> Iterator[KaldiWorkdir]:
    """An empty folder that is removed afterwards, as is whatever a killed job left in it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield KaldiWorkdir(folder, programs)
    finally:
        shutil.rmtree(folder)
