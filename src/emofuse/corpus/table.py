"""Tables as people save them: CSV with any usual separator or xlsx, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from emofuse.errors import InputError, listing

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
LARGEST_BYTES = 1_000_000_000
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
Header = tuple[int, str, list[str]]  # its line, the separator or sheet under which it was seen, and the headings


def heading_key(heading: str) -> str:
    """A heading without its case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


class Table:
    """The rows under the first line that has every `required` heading.

    With `exact_headings`, punctuation tells headings apart, as it must for `slope-1` and `slope1`.
    """

    def __init__(self, path: Path, required: Collection[str], exact_headings: bool = False) -> None:
        self.path = path
        self.problems: list[str] = []
        self._key = str.casefold if exact_headings else heading_key
        self._sheets = _read_sheets(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else None
        self._lines = read_lines(path) if self._sheets is None else []
        self.header_line, self._source, self.headings = self._find_header(required)
        self.separator = self._source if self._sheets is None else ""
        self.keys = [self._key(heading) for heading in self.headings]

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, and its cells by heading key."""
        for line, row in self._raw_rows():
            place, cells = f"{self.path}, line {line}", [unicodedata.normalize("NFC", cell).strip() for cell in row]
            if any(cells[len(self.keys) :]):
                self.problems.append(
                    f"{place}: {len(cells)} cells under {len(self.keys)} headings. "
                    f"Put quotation marks around a cell that holds {self.separator!r}."
                )
            elif any(cells) and not self._repeats_header(cells):
                yield place, dict.fromkeys(self.keys, "") | dict(zip(self.keys, cells, strict=False))

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        if self._sheets is not None:
            yield from enumerate(self._sheets[self._source][self.header_line :], start=self.header_line + 1)
            return
        reader = csv.reader(
            self._lines[self.header_line :], delimiter=self.separator, strict=True, skipinitialspace=True
        )
        line = self.header_line + 1
        try:
            for row in reader:
                yield line, row
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {line}: a quotation mark is not closed or not doubled ({error})."
            ) from error

    def _repeats_header(self, cells: list[str]) -> bool:
        return self._key(cells[0]) == self.keys[0] and list(map(self._key, cells)) == self.keys

    def _possible_headers(self) -> Iterator[Header]:
        for name, rows in (self._sheets or {}).items():
            yield from ((number, name, row) for number, row in enumerate(islice(rows, HEADER_WITHIN), start=1))
        for number, line in enumerate(self._lines[:HEADER_WITHIN], start=1):
            for separator in SEPARATORS:
                try:
                    yield number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                except csv.Error:  # split at the wrong separator, a wide header is one overlong field
                    continue

    def _find_header(self, required: Collection[str]) -> Header:
        def missing(headings: list[str]) -> list[str]:
            keys = set(map(self._key, headings))
            return [name for name in required if self._key(name) not in keys]

        candidates = [
            (line, source, [cell.strip() for cell in row])
            for line, source, row in self._possible_headers()
            if "".join(row).strip()
        ]
        if not candidates:
            raise InputError(f"{self.path}: the file is empty.")
        line, source, headings = min(
            candidates, key=lambda found: (len(missing(found[2])), -sum(map(bool, found[2])), found[0])
        )
        place = f"{self.path}, line {line}"
        if absent := missing(headings):
            raise InputError(
                f"{place}: no column named {' or '.join(absent)} among {listing(headings)}. "
                "Rename a column or, for a manifest, name its heading under `corpus.columns` in the study."
            )
        if len(sheets := {name for _, name, row in candidates if self._sheets and not missing(row)}) > 1:
            raise InputError(
                f"{self.path}: the sheets {listing(sorted(sheets))} all have the columns. Keep one of them."
            )
        if repeated := sorted(key for key, count in Counter(map(self._key, headings)).items() if key and count > 1):
            raise InputError(f"{place}: more than one column is named {listing(repeated)}.")
        return line, source, headings


def read_lines(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    _check_size(path)
    try:
        return io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save the file as UTF-8.") from error


def _read_sheets(path: Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    _check_size(path)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a workbook ({error}).") from error
    # A workbook holds the speaker 7 as 7.0.
    return {
        name: [
            [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row] for row in rows
        ]
        for name, rows in sheets.items()
    }


def _check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path}: a table may hold {LARGEST_BYTES:,} bytes at most.")
