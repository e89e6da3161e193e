"""A manifest: a table with a row for each utterance."""

import re
import unicodedata
from pathlib import Path, PurePosixPath

from emofuse.corpus.listing import MOST_UTTERANCES, Entry, Listing
from emofuse.corpus.table import Table, heading_key
from emofuse.errors import InputError

COLUMNS = ("id", "path", "speaker", "label", "transcript", "split", "start", "end", "channel")
SECONDS = re.compile(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")
SIDES = {"left": 1, "right": 2, "a": 1, "b": 2}


def read_manifest(path: Path, columns: dict[str, str], needed: tuple[str, ...] = ("speaker", "label")) -> Listing:
    """`columns` gives the manifest's own heading for any of COLUMNS."""
    headings = {name: columns.get(name, name) for name in COLUMNS}
    table = Table(path, required=dict.fromkeys([*map(headings.__getitem__, needed), *columns.values()]))
    keys = {name: heading_key(heading) for name, heading in headings.items() if heading_key(heading) in table.keys}
    if "path" not in keys and "transcript" not in keys:
        raise InputError(f"{path}, line {table.header_line}: no column named path, nor one named transcript.")
    others = {
        key: heading
        for key, heading in zip(table.keys, table.headings, strict=True)
        if key and key not in keys.values()
    }
    entries: list[Entry] = []
    problems = table.problems
    for number, (place, row) in enumerate(table.rows(), start=1):
        if number > MOST_UTTERANCES:
            raise InputError(f"{place}: a corpus may have {MOST_UTTERANCES:,} utterances at most.")
        try:
            entry = _entry(place, {name: row[key] for name, key in keys.items()}, path.parent, table.separator, number)
        except ValueError as error:
            problems.append(f"{place}: {error}")
        else:
            entry.extra = {heading: row[key] for key, heading in others.items()}
            entries.append(entry)
    return Listing("manifest", entries, [path], problems)


def _entry(place: str, cells: dict[str, str], folder: Path, separator: str, number: int) -> Entry:
    for name in ("id", "path", "speaker", "label", "split"):
        if cells.get(name) == "":
            raise ValueError(f"the {name} is empty.")
    entry = Entry(place, cells.get("id", f"{number:06d}"), cells["speaker"], cells.get("label", ""))
    entry.transcript, entry.split = cells.get("transcript") or None, cells.get("split", "")
    if "path" not in cells:
        entry.transcript = entry.transcript or ""
        return entry
    written = PurePosixPath(cells["path"].replace("\\", "/"))
    entry.path = _on_disk(folder / written)
    entry.start, entry.end = (_seconds(name, cells.get(name, ""), separator) for name in ("start", "end"))
    entry.channel = _channel(cells.get("channel", ""))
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


def _seconds(name: str, cell: str, separator: str) -> float | None:
    if not cell:
        return None
    if not SECONDS.fullmatch(cell):
        raise ValueError(f"the {name} '{cell}' is not a number of seconds, such as 12.5.")
    if separator == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"the comma in the {name} '{cell}' could mark decimals or thousands. Use a decimal point.")
    return float(cell.replace(",", "."))


def _channel(cell: str) -> int | None:
    if re.fullmatch(r"[1-9]\d?([.,]0+)?", cell):
        return int(re.split("[.,]", cell)[0])
    if cell and cell.lower() not in SIDES:
        raise ValueError(f"the channel '{cell}' is not left, right or a number from 1 up.")
    return SIDES.get(cell.lower())
