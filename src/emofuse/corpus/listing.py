"""What every reader returns: one entry for each utterance, and the files that it read them from."""

from dataclasses import dataclass, field
from pathlib import Path

MOST_UTTERANCES = 500_000


@dataclass
class Entry:
    place: str  # where a message should send the user: a file and line
    id: str
    speaker: str
    label: str
    path: str | None = None
    transcript: str | None = None
    split: str = ""
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    extra: dict[str, str] = field(default_factory=dict)


@dataclass
class Listing:
    layout: str
    entries: list[Entry]
    sources: list[Path]  # files and folders whose change would change the entries
    problems: list[str] = field(default_factory=list)
    unlabelled: tuple[str, ...] = ()  # labels by which this corpus means that there is none
    language: str | None = None
    taken_as: dict[str, str] = field(default_factory=dict)  # the heading that was taken for a column that is missing
    unused: list[str] = field(default_factory=list)  # further columns and sheets
