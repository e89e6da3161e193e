"""Files and models that are known by their content, so that moving one changes no result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emofuse.runtime.digests import file_digest, folder_digest, model_files


@dataclass(frozen=True)
class Located:
    digest: str
    path: str | None  # a saved model keeps none but those of the folders that it carries

    @property
    def location(self) -> Path:
        assert self.path is not None
        return Path(self.path)


@dataclass(frozen=True)
class LocalFile(Located):
    @classmethod
    def at(cls, path: str | Path) -> Self:
        return cls(file_digest(Path(path)), str(path))


@dataclass(frozen=True)
class ModelFolder(Located):
    public_name: str | None = None  # by which a saved model can fetch it, instead of carrying it
    megabytes: float = 0
    trained: bool = False  # by the study, so that its digest is of what it learns from

    @classmethod
    def at(cls, folder: Path, public_name: str | None = None) -> Self:
        size = sum(file.stat().st_size for file in model_files(folder))
        return cls(folder_digest(folder), str(folder), public_name, size / 1e6)
