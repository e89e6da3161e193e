"""Telling a row of data that has strayed from its table from a title or a remark."""

import re
from collections.abc import Sequence
from statistics import median

MOST_COLUMNS = 50


class RowProfile:
    """What the rows of a table look like."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        columns = range(min(max(map(len, rows), default=0), MOST_COLUMNS))
        self._values = [{row[column] for row in rows if column < len(row)} - {""} for column in columns]
        # Plain words are the shape of any title too.
        self._shapes = [{shape for shape in map(_shape, values) if shape.strip("a ")} for values in self._values]
        self._filled = median(sum(map(bool, row[:MOST_COLUMNS])) for row in rows) if rows else 0

    def fits(self, cells: Sequence[str]) -> bool:
        """A full row needs one cell that is like its column, and half a row needs two."""
        cells = [cell.strip().strip('"') for cell in cells[:MOST_COLUMNS]]
        filled = sum(map(bool, cells))
        alike = sum(
            cell in values or _shape(cell) in shapes
            for cell, values, shapes in zip(cells, self._values, self._shapes, strict=False)
        )
        return filled > 1 and ((alike >= 1 and filled >= self._filled) or (alike >= 2 and 2 * filled >= self._filled))


def _shape(cell: str) -> str:
    """`a9/a.a` for `s01/first.wav`. Of a sentence, only the words count."""
    return "a" if " " in cell else re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))
