"""Short names for content, which is how the workflow knows that a cached file is still right."""

import hashlib
import json
import os
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from emofuse.locations import PACKAGE

IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
# The libraries whose version can change a number, by the name they are imported under.
NUMERIC_LIBRARIES = {
    "av": "av",
    "librosa": "librosa",
    "numba": "numba",
    "numpy": "numpy",
    "parselmouth": "praat-parselmouth",
    "scipy": "scipy",
    "regex": "regex",
    "sentence_transformers": "sentence-transformers",
    "sklearn": "scikit-learn",
    "soxr": "soxr",
    "torch": "torch",
    "transformers": "transformers",
    "unicode_rbnf": "unicode-rbnf",
    "vosk": "vosk",
}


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


def code_digest(script: Path) -> str:
    """Digest of a script, each emofuse module that it can reach, and the libraries that those use.

    Snakemake reruns a rule when its script changes, but not when a module that it imports does.
    """
    reached, waiting = {script}, [script]
    libraries = set()
    while waiting:
        for module in _imported_modules(waiting.pop()):
            top, *inner = module.split(".")
            source = PACKAGE.joinpath(*inner).with_suffix(".py")
            if top in NUMERIC_LIBRARIES:
                libraries.add(NUMERIC_LIBRARIES[top])
            elif top == "emofuse" and source not in reached and source.is_file():
                reached.add(source)
                waiting.append(source)
    return digest([sorted(map(_source_digest, reached)), {name: installed_version(name) for name in libraries}])


@cache
def installed_version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:  # one that only an extra brings
        return None


@cache
def _imported_modules(source: Path) -> list[str]:
    """Every name that might be a module: `from a import b` gives both `a` and `a.b`."""
    modules = []
    for package, names, plain in IMPORT.findall(source.read_text(encoding="utf-8")):
        modules += [plain or package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return modules


_source_digest = cache(file_digest)
