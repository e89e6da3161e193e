"""Errors that a user can put right. They are shown as a message, never as a traceback."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

MOST_PROBLEMS_SHOWN = 50


class InputError(Exception):
    """Something is wrong with a study, a corpus, a model or the machine."""


def raise_problems(problems: Sequence[str]) -> None:
    """Report every problem at once, so that one round of edits can fix them."""
    if not problems:
        return
    lines = list(problems[:MOST_PROBLEMS_SHOWN])
    if len(problems) > MOST_PROBLEMS_SHOWN:
        lines.append(f"... and {len(problems) - MOST_PROBLEMS_SHOWN} more problems")
    raise InputError("\n".join(lines))


@contextmanager
def collecting(problems: list[str]) -> Iterator[None]:
    """Note an InputError among the problems, and go on looking for more."""
    try:
        yield
    except InputError as error:
        problems.append(str(error))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or lists them when none is near."""
    choices = sorted(known)
    nearest = get_close_matches(word.casefold(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {listing(choices)}."


def listing(names: Iterable[object], most: int = 12, separator: str = ", ") -> str:
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return separator.join(shown[:most]) + rest
