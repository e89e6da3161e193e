"""Finding a recording of the corpus by the name that another program gave it."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from emofuse.audio.clips import Clip


class RecordingIndex:
    def __init__(self, clips: Iterable[Clip]) -> None:
        by_path: dict[str, list[Clip]] = {}
        for clip in sorted(clips, key=lambda clip: clip.start or 0):
            by_path.setdefault(clip.path, []).append(clip)
        self._by_name: dict[str, list[list[Clip]]] = {}
        for path, own in by_path.items():
            for name in path_ends(path):
                self._by_name.setdefault(name, []).append(own)

    def clips_of(self, name: str) -> list[Clip]:
        """In order of time, for the file whose path has the longest end in common. Empty if that is not just one."""
        files = self._by_name.get(name) or next(filter(None, map(self._by_name.get, path_ends(name))), [])
        return files[0] if len(files) == 1 else []


def path_ends(path: str) -> list[str]:
    """From the whole path to the file's name, each with and without its suffix."""
    whole = PurePosixPath(path.replace("\\", "/"))
    ends = [str(PurePosixPath(*whole.parts[first:])) for first in range(len(whole.parts))]
    return list(dict.fromkeys(name for end in ends for name in (end, end.removesuffix(whole.suffix))))
