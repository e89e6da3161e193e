"""Files whose lines are an id and then the rest, as Kaldi's are."""

from pathlib import Path

from emofuse.corpus.table import read_lines


def read_keyed_lines(path: Path, problems: list[str]) -> dict[str, tuple[str, str]]:
    """For each id, its place and the rest of its line."""
    found: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            key, *rest = line.split(maxsplit=1)
            if key in found:
                problems.append(f"{path}, line {number}: '{key}' is already in {found[key][0]}.")
            found[key] = (f"{path}, line {number}", "".join(rest).strip())
    return found
