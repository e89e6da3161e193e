"""Which files in a results folder the study wrote. Only those are ever overwritten or removed."""

import json
import re
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from emofuse.runtime.digests import file_digest, model_files

PRIVATE = ".emofuse"
SET_ASIDE = "set-aside"
# What people open, and so may edit or put files beside. All else is a cache.
PUBLISHED = re.compile(
    r"(tables|figures|latex|model|recognisers)/.+|[^/]+|timings/[^/]+\.csv|hypotheses/[^/]+/beam-[^/]+\.parquet"
)


@dataclass(frozen=True)
class WrittenFiles:
    """Each published file has a note of its checksum, under the same name in the folder `.emofuse/written`."""

    results: Path

    def is_published(self, path: Path) -> bool:
        return bool(PUBLISHED.fullmatch(path.relative_to(self.results).as_posix()))

    def record(self, path: Path) -> None:
        (note := self._note(path)).parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps({"stamp": _stamp(path), "digest": file_digest(path)}))

    def is_intact(self, path: Path) -> bool:
        """Whether the file is there, and as the study wrote it."""
        try:
            noted = json.loads(self._note(path).read_bytes())
            return noted["stamp"] == _stamp(path) or noted["digest"] == file_digest(path)
        except (OSError, ValueError):
            return False

    def under(self, folder: Path) -> list[Path]:
        notes = self._note(folder)
        return [folder / note.relative_to(notes) for note in sorted(notes.rglob("*")) if note.is_file()]

    def make_way(self, path: Path) -> None:
        """Move a file that is someone else's, or that someone has edited, out of an output's place."""
        if (path.exists() or path.is_symlink()) and not self.is_intact(path):
            kept = self.results / SET_ASIDE / path.relative_to(self.results)
            names = (kept.with_stem(f"{kept.stem}-{number}") if number > 1 else kept for number in count(1))
            kept.parent.mkdir(parents=True, exist_ok=True)
            path.rename(kept := next(name for name in names if not (name.exists() or name.is_symlink())))
            print(f"{path} is not as this study wrote it, and is now {kept}.", file=sys.stderr)

    def remove_all_but(self, keep: Collection[Path], folder: Path) -> None:
        """What the study no longer makes must not pass for one of its results."""
        for path in set(self.under(folder)) - set(keep):
            self.make_way(path)
            for file in (path, self._note(path)):
                file.unlink(missing_ok=True)
                with suppress(OSError):  # at the first folder that holds something else
                    for parent in file.parents:
                        parent.rmdir()

    @contextmanager
    def replacing(self, folder: Path) -> Iterator[Path]:
        """An empty folder to fill. Its files then take the place of those that the study last put in `folder`."""
        (self.results / PRIVATE).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.results / PRIVATE) as scratch:
            yield Path(scratch)
            placed = {folder / draft.relative_to(scratch): draft for draft in model_files(Path(scratch))}
            self.remove_all_but(placed, folder)
            for path, draft in placed.items():
                self.make_way(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(draft, path)
                self.record(path)

    def _note(self, path: Path) -> Path:
        return self.results / PRIVATE / "written" / path.relative_to(self.results)


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
