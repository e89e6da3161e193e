"""Which column of a manifest is which. One that plainly stands for a missing one is used, or asked about."""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePath

from emofuse.audio.files import AUDIO_SUFFIXES
from emofuse.corpus.cells import CLOCK, SECONDS, SIDES, SPLIT_ROLES
from emofuse.corpus.names import near_miss, spelling_key
from emofuse.corpus.table import Table, heading_key
from emofuse.runtime.errors import listing

COLUMNS = ("id", "path", "speaker", "label", "transcript", "split", "start", "end", "duration", "channel")
NO_COLUMN = "none"  # under `corpus.columns`, says that the manifest has no such column


def _headings(stems: str, endings: str = "") -> frozenset[str]:
    return frozenset(stem + ending for stem in stems.split() for ending in ["", *endings.split()])


SECONDS_ENDINGS = "time times timesec s sec secs seconds"
ALIASES = {
    "path": _headings("file audio audiofile wav wavfile recording clip", "name path") | {"paths", "relativepath"},
    "speaker": _headings("speaker spk spkr talker subject participant actor", "id name"),
    "label": _headings("emotion class", "label") | {"labels"},
    "transcript": _headings("text transcription transcripts reference sentence utterance words"),
    "split": _headings("partition subset set datasplit splits fold part dataset"),
    "start": _headings("start begin onset", SECONDS_ENDINGS) | {"offset", "from", "tstart", "tmin", "xmin"},
    "end": _headings("end stop", SECONDS_ENDINGS) | {"to", "tend", "tmax", "xmax"},
    "duration": _headings("duration dur", "s sec secs seconds"),
    "channel": _headings("ch chan channelid channelnumber"),
}
# These leave no doubt what they are meant for, so one whose cells do not fit is asked about.
TELLING = {"path": "file|audio|wav", "split": "partition", "start": "start|begin|onset", "end": "end|stop"}


def _share(fits: Callable[[str], object]) -> Callable[[Collection[str]], float]:
    return lambda cells: sum(map(bool, map(fits, cells))) / len(cells)


_times = _share(lambda cell: SECONDS.fullmatch(cell) or CLOCK.fullmatch(cell) or cell == "NaT")
# The share of a column's distinct cells that could be what the name says.
FITS = {
    "path": _share(lambda cell: PurePath(cell).suffix.lower() in AUDIO_SUFFIXES),
    "transcript": _share(lambda cell: " " in cell or not re.search(r"[\d_/]", cell)),
    "split": _share(lambda cell: spelling_key(cell) in SPLIT_ROLES),
    "channel": _share(lambda cell: spelling_key(cell) in (*SIDES, *"012345678")),
    **dict.fromkeys(("start", "end", "duration"), _times),
}


def find_columns(table: Table, rows: list[dict[str, str]], named: dict[str, str]) -> dict[str, str]:
    """The heading key of each of COLUMNS that the manifest has. Doubts go among the table's problems.

    `named` is the study's `corpus.columns`.
    """
    asked = {name: heading_key(named.get(name, name)) for name in COLUMNS}
    found = {name: key for name, key in asked.items() if key in table.keys}
    headings = dict(zip(table.keys, table.headings, strict=True))
    if "offset" in headings and "onset" in headings and "end" not in {*found, *named}:
        found["end"] = "offset"  # beside a duration, it is the start
    for name in ALIASES:
        if name in found or name in named or not _matters(name, found):
            continue
        cells = {key: {row[key] for row in rows} - {""} for key in headings if key and key not in found.values()}
        cells = {key: own for key, own in cells.items() if own}
        plain = [key for key in cells if key in ALIASES[name] and (name not in FITS or FITS[name](cells[key]) > 0.5)]
        if len(plain) == 1:
            found[name] = plain[0]
        elif doubtful := [headings[key] for key in plain or _lookalikes(name, cells, headings)]:
            table.problems.append(
                f"{table.path}, line {table.header_line}: there is no column `{name}`. "
                f"Does {listing(doubtful, 5, ' or ')} stand for it? "
                f"If so, set `corpus.columns: {{{name}: {doubtful[0]}}}`"
                f"{' and give times in seconds' if name in ('start', 'end') else ''}. "
                f"If not, set `corpus.columns: {{{name}: {NO_COLUMN}}}`."
            )
    return found


def _matters(name: str, found: dict[str, str]) -> bool:
    if name == "duration":
        return "start" in found and "end" not in found
    return "path" in found or name not in ("start", "end", "channel")


def _lookalikes(name: str, cells: dict[str, set[str]], headings: dict[str, str]) -> Iterator[str]:
    for key, own in cells.items() if name in FITS else ():
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", headings[key]) if name != "path" else [key.removesuffix("name")]
        telling = any(re.fullmatch(TELLING.get(name, name), word.lower()) for word in words)
        fits = FITS[name](own) > 0.5
        if name in ("path", "split"):  # their cells give them away under any heading
            if (telling and key in ALIASES[name]) or (FITS[name](own) == 1 and len(own) > 1):
                yield key
        elif fits and key != "channels" and (telling or near_miss(key, [name])):
            yield key
