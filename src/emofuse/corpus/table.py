"""Tables as people save them: CSV with any usual separator or xlsx, a title above the header, empty rows.

No line that looks like data is passed over. It is read, or it is among the table's problems.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from emofuse.corpus.resemblance import RowProfile
from emofuse.corpus.text_files import check_file, read_lines
from emofuse.runtime.errors import InputError, listing

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
PROFILED_ROWS = 2000
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
BLANKS = " \t\r\n\u00a0\u3000\u2007\u202f\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"

Header = tuple[int, str, list[str]]  # its line, the separator or sheet under which it was seen, and the headings


def heading_key(heading: str) -> str:
    """A heading without its case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


class Table:
    """The rows under the line that has every `required` heading, or for each one of its `aliases`.

    With `exact_headings`, punctuation tells headings apart, as it must for `slope-1` and `slope1`.
    """

    def __init__(
        self,
        path: Path,
        required: Collection[str],
        encoding: str | None = None,
        exact_headings: bool = False,
        aliases: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self.path = path
        self.problems: list[str] = []
        self._key = str.casefold if exact_headings else heading_key
        self._required = {name: {self._key(name), *(aliases or {}).get(name, ())} for name in required}
        self._sheets = _read_sheets(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else None
        self._lines = read_lines(path, encoding) if self._sheets is None else []
        self.header_line, self._source, self.headings = self._find_header()
        self.separator = self._source if self._sheets is None else ""
        self.keys = [self._key(heading) for heading in self.headings]
        self._spellings = {*self.keys, *map(str.lower, self.headings), *chain(*self._required.values())} - {""}

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, and its cells by heading key. `problems` is whole once the last row is read."""
        sample: list[list[str]] = []
        with_line_breaks: list[tuple[int, list[str]]] = []
        for line, row in self._raw_rows():
            cells = [unicodedata.normalize("NFC", cell).strip(BLANKS) for cell in row]
            if not any(cells) or self._repeats_header(cells):
                continue
            if self._is_header(cells):
                self.problems.append(self._second_table(line))
                break
            if any(cells[len(self.keys) :]):
                self.problems.append(
                    f"{self._place(line)}: {len(cells)} cells under {len(self.keys)} headings. "
                    f"Put quotation marks around a cell that holds {self.separator!r}."
                )
                continue
            if "\n" in "".join(cells):
                with_line_breaks.append((line, cells))
            elif len(sample) < PROFILED_ROWS:
                sample.append(cells)
            yield self._place(line), dict.fromkeys(self.keys, "") | dict(zip(self.keys, cells, strict=False))
        if with_line_breaks or self.header_line > 1:
            profile = RowProfile(sample)
            self.problems += [*self._rows_above_header(profile), *self._rows_inside_cells(with_line_breaks, profile)]

    def _place(self, line: int) -> str:
        return f"{self.path}, line {line}"

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        if self._sheets is not None:
            yield from enumerate(self._sheets[self._source][self.header_line :], start=self.header_line + 1)
            return
        done = self.header_line
        while done < len(self._lines):
            row, length = self._record(done)
            yield done + 1, row
            done += length

    def _record(self, first: int) -> tuple[list[str], int]:
        """The row that starts at a line, and how many lines it takes. Many programs write quotation marks as text."""
        lines = (self._lines[number] for number in range(first, len(self._lines)))
        reader = csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=True)
        try:
            row = next(reader)
        except csv.Error as error:
            if not self._is_plain_row(self._lines[first]):
                raise InputError(
                    f"{self._place(first + 1)}: a quotation mark is not closed or not doubled ({error})."
                ) from error
        else:
            taken = self._lines[first : first + reader.line_num]
            if len(taken) == 1 or self.separator != "\t" or not all(map(self._is_plain_row, taken)):
                return row, len(taken)
        return [re.sub(r'^"([^"]*)"$', r"\1", cell.strip()) for cell in self._lines[first].split(self.separator)], 1

    def _is_plain_row(self, line: str) -> bool:
        return line.count(self.separator) + 1 == len(self.keys)

    def _repeats_header(self, cells: list[str]) -> bool:
        return self._key(cells[0]) == self.keys[0] and list(map(self._key, cells)) == self.keys

    def _is_header(self, cells: list[str]) -> bool:
        """It shares two headings with this table's, the required ones among them."""
        known = [cell for cell in cells[:HEADER_WITHIN] if cell.lower() in self._spellings]
        return len(known) > 1 and not self._missing(known)

    def _missing(self, headings: list[str]) -> list[str]:
        keys = set(map(self._key, headings))
        return [name for name, spellings in self._required.items() if keys.isdisjoint(spellings)]

    def _second_table(self, line: int) -> str:
        first, second = sorted((line, self.header_line))
        return (
            f"{self._place(second)}: a second table starts here, with other headings than those of line {first}. "
            "Put all rows under one header."
        )

    def _rows_above_header(self, profile: RowProfile) -> Iterator[str]:
        for line, source, row in self._first_lines():
            cells = [cell.strip(BLANKS) for cell in row]
            if line < self.header_line and (self._sheets is None or source == self._source):
                if self._is_header(cells):
                    yield self._second_table(line)
                    return
                if profile.fits(cells):
                    yield (
                        f"{self._place(line)}: this looks like a row of data, but the header is in line "
                        f"{self.header_line}. Move it under the header, or delete it."
                    )

    def _rows_inside_cells(self, rows: list[tuple[int, list[str]]], profile: RowProfile) -> Iterator[str]:
        for line, cells in rows:
            inner = (self.separator or "\t").join(cells).split("\n")[1:]
            if any(profile.fits(text.split(separator)) for text in inner for separator in self.separator or SEPARATORS):
                yield (
                    f"{self._place(line)}: a cell runs over {len(inner) + 1} lines, and some of them look like rows. "
                    "Is a quotation mark left open? Close it, or take the line breaks out of the cell."
                )

    def _first_lines(self) -> Iterator[Header]:
        """Under each sheet, or split at each separator."""
        for name, rows in (self._sheets or {}).items():
            yield from ((number, name, row) for number, row in enumerate(islice(rows, HEADER_WITHIN), start=1))
        for number, line in enumerate(self._lines[:HEADER_WITHIN], start=1):
            for separator in SEPARATORS:
                try:
                    yield number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                except csv.Error:  # split at the wrong separator, a wide header is one overlong field
                    continue

    def _find_header(self) -> Header:
        candidates = [
            (line, source, [cell.strip(BLANKS) for cell in row])
            for line, source, row in self._first_lines()
            if "".join(row).strip()
        ]
        if not candidates:
            raise InputError(f"{self.path}: the file is empty.")
        line, source, headings = min(
            candidates, key=lambda found: (len(self._missing(found[2])), -sum(map(bool, found[2])), found[0])
        )
        if absent := self._missing(headings):
            raise InputError(
                f"{self._place(line)}: no column named {' or '.join(absent)} among {listing(headings)}. "
                "Rename a column or, for a manifest, name its heading under `corpus.columns` in the study."
            )
        if len(sheets := {name for _, name, row in candidates if self._sheets and not self._missing(row)}) > 1:
            raise InputError(
                f"{self.path}: the sheets {listing(sorted(sheets))} all have the columns. Keep one of them."
            )
        if repeated := sorted(key for key, count in Counter(map(self._key, headings)).items() if key and count > 1):
            raise InputError(f"{self._place(line)}: more than one column is named {listing(repeated)}.")
        return line, source, headings

    @property
    def other_sheets(self) -> list[str]:
        """Those that hold anything, and were not read."""
        return [name for name, rows in (self._sheets or {}).items() if name != self._source and any(map(any, rows))]


def _read_sheets(path: Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_file(path)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a workbook ({error}).") from error
    # A workbook holds the speaker 7 as 7.0.
    return {
        name: [
            [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row] for row in rows
        ]
        for name, rows in sheets.items()
    }
