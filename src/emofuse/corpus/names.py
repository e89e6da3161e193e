"""Telling whether two names of a speaker, a label or a group are one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile

import regex

INVISIBLE = regex.compile(r"(?V1)[\p{Default_Ignorable_Code_Point}[\p{Cc}--\s]]")
SPREADSHEET_NUMBER = re.compile(r"([-+]?\d+)[.,]0+")  # one gap in a column turns every 3 in it to 3.0


@lru_cache(maxsize=2**16)
def spelling_key(name: str) -> str:
    """The same for names that differ only in case, spacing, invisible characters or a trailing .0."""
    key = " ".join(INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).replace("\u0130", "i").casefold().split())
    return whole[1] if (whole := SPREADSHEET_NUMBER.fullmatch(key)) else key


def one_spelling(names: Iterable[str]) -> list[str]:
    """Each name in the most common of its spellings."""
    names = list(names)
    chosen: dict[str, str] = {}
    for name, _ in sorted(Counter(names).items(), key=lambda counted: (-counted[1], counted[0])):
        chosen.setdefault(spelling_key(name), name)
    return [chosen[spelling_key(name)] for name in names]


def near_miss(key: str, others: Iterable[str]) -> str | None:
    """The nearest of the other keys that could be the same word mistyped, cut short or in another form."""

    def likeness(other: str) -> float:
        if key.lstrip("0") == other.lstrip("0"):
            return 1
        if key.isdigit() or other.isdigit():
            return 0
        shared = len([*takewhile(bool, map(str.__eq__, key, other))])
        same_stem = shared >= 4 or shared == min(len(key), len(other)) >= 3
        same_letters = sorted(key) == sorted(other) or (len(key) == len(other) == 3 and shared == 2)
        return max(SequenceMatcher(None, key, other).ratio(), 0.75 * (same_stem or same_letters))

    nearest = max(sorted(others), key=likeness, default=None)
    return nearest if nearest is not None and likeness(nearest) >= 0.75 else None
