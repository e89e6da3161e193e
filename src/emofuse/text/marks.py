"""What a transcript holds beside its words: noise marks, and sclite's alternatives."""

import re
from collections.abc import Iterator

# A mark is a few words in brackets. Anything else between them, as in `I <3 you >:(`, is what was said.
_NAME = r"[^\W\d][\w.:/'-]*(?:[ ,]+\w[\w.:'-]*){0,3}(?<!:)"
MARKS = re.compile(
    rf"\[ *{_NAME} *\]|\{{ *(?![^{{}}]*/){_NAME} *\}}|</?\w[\w:-]*/?>|(?<!\w)<{_NAME}>(?!\w)"
    r"|\+\+\w+\+\+|(?<!\S)%[^\W\d]+|(?<!\S)!sil\b|(?<!\w)</?3+(?!\w)",
    re.IGNORECASE,
)
ALTERNATIVES = re.compile(r"\{([^{}]*/[^{}]*)\}")


def without_marks(text: str) -> str:
    """Spaces in place of [laughter], <unk>, {breath}, ++noise++, %hesitation, !SIL and <3, so that no word moves."""
    return MARKS.sub(lambda mark: " " * len(mark[0]), text)


def with_first_alternatives(text: str) -> str:
    """`{ cannot / can not }` as `cannot`, again with no word moved."""
    return ALTERNATIVES.sub(lambda found: f" {found[1].partition('/')[0]}".ljust(len(found[0])), text)


def alternatives(text: str) -> Iterator[list[str]]:
    """The text in parts, each with the wordings that are right for it. sclite's `@` is one with no words."""
    for number, part in enumerate(ALTERNATIVES.split(text)):
        yield part.split("/") if number % 2 else [part]
