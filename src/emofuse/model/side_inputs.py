"""Transcripts and features that a user gives beside the audio, joined to it by name."""

from pathlib import Path

import pandas as pd

from emofuse.audio.files import UnreadableError
from emofuse.corpus.recordings import path_ends


class SideInputs:
    """A file's entry is under its path, or under the longest end of it, with or without its suffix."""

    def __init__(self, transcripts: dict[str, str] | None, features: pd.DataFrame | None) -> None:
        self.transcripts, self.features = transcripts, features
        self._owners: dict[str, str] = {}

    def __bool__(self) -> bool:
        return self.transcripts is not None or self.features is not None

    def of(self, path: str) -> tuple[str | None, dict[str, float] | None]:
        transcript = features = None
        if self.transcripts is not None:
            transcript = self.transcripts[self._key(path, self.transcripts, "transcript")]
        if self.features is not None:
            features = self.features.loc[self._key(path, self.features.index, "features")].to_dict()
        return transcript, features

    def _key(self, path: str, known: dict[str, str] | pd.Index, what: str) -> str:
        key = next((name for name in (*path_ends(path), *path_ends(str(Path(path).resolve()))) if name in known), None)
        if key is None:
            raise UnreadableError(f"has no {what} under its path or its stem")
        if self._owners.setdefault(key, path) != path:
            raise UnreadableError(f"would get the same {what}, '{key}', as {self._owners[key]}")
        return key
