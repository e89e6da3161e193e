"""Delimited text as people save it: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from emofuse.errors import InputError, listing

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
LARGEST_BYTES = 500_000_000


def heading_key(heading: str) -> str:
    """A heading without its case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


class Table:
    """The rows under the first line that has every `required` heading."""

    def __init__(self, path: Path, required: Collection[str]) -> None:
        self.path = path
        self.problems: list[str] = []
        self._lines = read_lines(path)
        self.header_line, self.separator, self.headings = self._find_header(required)
        self.keys = [heading_key(heading) for heading in self.headings]

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, and its cells by heading key."""
        reader = csv.reader(
            self._lines[self.header_line :], delimiter=self.separator, strict=True, skipinitialspace=True
        )
        while True:
            place = f"{self.path}, line {self.header_line + reader.line_num + 1}"
            try:
                cells = [unicodedata.normalize("NFC", cell).strip() for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                raise InputError(f"{place}: a quotation mark is not closed or not doubled ({error}).") from error
            if any(cells[len(self.keys) :]):
                self.problems.append(
                    f"{place}: {len(cells)} cells under {len(self.keys)} headings. "
                    f"Put quotation marks around a cell that holds {self.separator!r}."
                )
            elif any(cells) and not self._repeats_header(cells):
                yield place, dict.fromkeys(self.keys, "") | dict(zip(self.keys, cells, strict=False))

    def _repeats_header(self, cells: list[str]) -> bool:
        return heading_key(cells[0]) == self.keys[0] and list(map(heading_key, cells)) == self.keys

    def _find_header(self, required: Collection[str]) -> tuple[int, str, list[str]]:
        candidates = [
            (
                number,
                separator,
                [
                    cell.strip()
                    for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
                ],
            )
            for number, line in enumerate(self._lines[:HEADER_WITHIN], start=1)
            for separator in SEPARATORS
            if line.strip()
        ]
        if not candidates:
            raise InputError(f"{self.path}: the file is empty.")

        def missing(headings: list[str]) -> list[str]:
            return [name for name in required if heading_key(name) not in map(heading_key, headings)]

        number, separator, headings = min(
            candidates, key=lambda found: (len(missing(found[2])), -len(found[2]), found[0])
        )
        place = f"{self.path}, line {number}"
        if absent := missing(headings):
            raise InputError(
                f"{place}: no column named {' or '.join(absent)} among {listing(headings)}. "
                "Rename a column, or name its heading under `corpus.columns` in the study."
            )
        keys = [key for key in map(heading_key, headings) if key]
        if repeated := sorted({key for key in keys if keys.count(key) > 1}):
            raise InputError(f"{place}: more than one column is named {listing(repeated)}.")
        return number, separator, headings


def read_lines(path: Path) -> list[str]:
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path}: a table may hold {LARGEST_BYTES:,} bytes at most.")
    try:
        return io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save the file as CSV UTF-8.") from error
