"""A manifest: a table with a row for each utterance."""

import unicodedata
from itertools import islice
from pathlib import Path, PurePosixPath

from emofuse.corpus.cells import channel_in, seconds_in
from emofuse.corpus.columns import ALIASES, NO_COLUMN, find_columns
from emofuse.corpus.listing import MOST_UTTERANCES, Entry, Listing
from emofuse.corpus.table import Table, heading_key
from emofuse.runtime.errors import InputError, raise_problems


def read_manifest(
    path: Path, columns: dict[str, str], needed: tuple[str, ...] = ("speaker", "label"), encoding: str | None = None
) -> Listing:
    """`columns` gives the manifest's own heading for any of its columns."""
    named = [heading for heading in columns.values() if heading.lower() != NO_COLUMN]
    required = dict.fromkeys([*(columns.get(name, name) for name in needed), *named])
    table = Table(path, required, encoding, aliases={name: ALIASES[name] for name in needed if name not in columns})
    rows = list(islice(table.rows(), MOST_UTTERANCES + 1))
    if len(rows) > MOST_UTTERANCES:
        raise InputError(f"{rows[-1][0]}: a corpus may have {MOST_UTTERANCES:,} utterances at most.")
    keys = find_columns(table, [row for _, row in rows], columns)
    header, problems = f"{path}, line {table.header_line}", table.problems
    if rows and (missing := [name for name in needed if name not in keys]):
        raise_problems(problems or [f"{header}: no column named {' or '.join(missing)}."])
    if "path" not in keys and "transcript" not in keys:
        raise_problems(problems or [f"{header}: no column named path, nor one named transcript."])
    headings = {key: heading for key, heading in zip(table.keys, table.headings, strict=True) if key}
    others = {key: heading for key, heading in headings.items() if key not in keys.values()}
    listing = Listing("manifest", [], [path], problems)
    listing.taken_as = {
        name: headings[key] for name, key in keys.items() if key != heading_key(columns.get(name, name))
    }
    listing.unused = [*others.values(), *(f"the sheet {name}" for name in table.other_sheets)]
    for number, (place, row) in enumerate(rows, start=1):
        try:
            entry = _entry(place, {name: row[key] for name, key in keys.items()}, path.parent, table.separator, number)
        except ValueError as error:
            problems.append(f"{place}: {error}")
        else:
            entry.extra = {heading: row[key] for key, heading in others.items()}
            listing.entries.append(entry)
    return listing


def _entry(place: str, cells: dict[str, str], folder: Path, separator: str, number: int) -> Entry:
    for name in ("id", "path", "speaker", "label", "split"):
        if cells.get(name) == "":
            raise ValueError(f"the {name} is empty.")
    entry = Entry(place, cells.get("id", f"{number:06d}"), cells["speaker"], cells.get("label", ""))
    entry.transcript, entry.split = cells.get("transcript") or None, cells.get("split", "")
    if "path" not in cells:
        return entry
    written = PurePosixPath(cells["path"].replace("\\", "/"))
    entry.path = _on_disk(folder / written)
    entry.start, entry.end = (seconds_in(cells.get(name, ""), name, separator) for name in ("start", "end"))
    if "start" in cells and "end" not in cells and cells.get("duration"):
        entry.end = round((entry.start or 0) + (seconds_in(cells["duration"], "duration", separator) or 0), 9)
    entry.channel = channel_in(cells.get("channel", ""))
    if entry.end is not None and entry.end <= (entry.start or 0):
        raise ValueError(f"the end ({entry.end:g} s) is not after the start ({entry.start or 0:g} s).")
    if "id" not in cells:
        stretch = f"@{entry.start or 0:.3f}-{entry.end or 0:.3f}" if entry.start or entry.end else ""
        entry.id = str(written).removesuffix(written.suffix) + stretch + (f"#{entry.channel}" if entry.channel else "")
    return entry


def _on_disk(path: Path) -> str:
    """Cells are in composed Unicode form, while names that come from macOS are often decomposed."""
    name = str(path)
    decomposed = unicodedata.normalize("NFD", name)
    return decomposed if decomposed != name and Path(decomposed).exists() else name
