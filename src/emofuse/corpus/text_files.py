"""Text files: their lines, and those whose lines are an id and then the rest, as Kaldi's are."""

import gzip
import io
import json
import zlib
from pathlib import Path

from emofuse.runtime.errors import InputError

LARGEST_BYTES = 1_000_000_000


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """With no `encoding`, the file is UTF-8, or UTF-16 with a byte-order mark."""
    check_file(path)
    content = _unzipped(path) if path.suffix == ".gz" else path.read_bytes()
    try:
        text = content.decode(encoding or json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: not {error.encoding.upper()} text. Save the file as UTF-8, or in a study name its "
            "`encoding`, such as cp1252, beside its path."
        ) from error
    except LookupError as error:
        raise InputError(f"{path}: there is no text encoding named '{encoding}'. Try cp1252 or shift_jis.") from error
    # Files that were joined end to end have a byte-order mark at each seam.
    return io.StringIO(text.replace("\ufeff", ""), newline=None).readlines()


def read_keyed_lines(path: Path, problems: list[str], encoding: str | None = None) -> dict[str, tuple[str, str]]:
    """For each id, its place and the rest of its line."""
    found: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(read_lines(path, encoding), start=1):
        if line.strip():
            key, *rest = line.split(maxsplit=1)
            if key in found:
                problems.append(f"{path}, line {number}: '{key}' is already in {found[key][0]}.")
            found[key] = (f"{path}, line {number}", "".join(rest).strip())
    return found


def _unzipped(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            content = file.read(LARGEST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: this is not a whole gzip file.") from error
    if len(content) > LARGEST_BYTES:
        raise InputError(f"{path}: a text file may hold {LARGEST_BYTES:,} bytes at most.")
    return content


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path}: a table may hold {LARGEST_BYTES:,} bytes at most.")
