"""Short names for content, which is how the workflow knows that a cached file is still right."""

import hashlib
import json
import os
from pathlib import Path


def digest(value: object) -> str:
    """Sixteen hex digits for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    return full_digest(path)[:16]


def full_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def model_files(folder: Path) -> list[Path]:
    """Every file under the folder, but for hidden ones, which editors and Snakemake leave."""
    found = (Path(root, name) for root, _, names in os.walk(folder, followlinks=True) for name in names)
    return sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def folder_digest(folder: Path) -> str:
    return digest({path.relative_to(folder).as_posix(): file_digest(path) for path in model_files(folder)})


def file_stamp(path: str | Path) -> list[int] | None:
    """What changes whenever a file does. The change time catches a copy that keeps the old date."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
