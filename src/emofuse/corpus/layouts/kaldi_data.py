"""A Kaldi data folder, with one more file that gives each utterance's label."""

from pathlib import Path

from emofuse.corpus.listing import Entry, Listing
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.runtime.errors import InputError, listing
from emofuse.study.settings import CorpusSettings

LABEL_FILES = ("utt2label", "utt2emo", "utt2emotion", "labels")


def read_kaldi_data(folder: Path, settings: CorpusSettings) -> Listing | None:
    if not (folder / "wav.scp").is_file():
        return None
    found = Listing("Kaldi data", [], [])

    def read(name: str, optional: bool = False) -> dict[str, tuple[str, str]]:
        found.sources.append(folder / name)
        if optional and not (folder / name).exists():
            return {}
        return read_keyed_lines(folder / name, found.problems, settings.encoding)

    recordings, speakers, labels = read("wav.scp"), read("utt2spk"), read(settings.labels or _label_file(folder))
    texts, segments = read("text", optional=True), read("segments", optional=True)
    for place, location in recordings.values():
        if location.endswith("|"):
            raise InputError(
                f"{place}: this is a shell command, which emofuse never runs. Convert the audio, and give its path."
            )
    for name in sorted({*speakers, *labels, *(segments or recordings)}):
        tables = {
            "utt2spk": speakers,
            "the labels": labels,
            "segments" if segments else "wav.scp": segments or recordings,
        }
        place = next(table[name][0] for table in tables.values() if name in table)
        if absent := [title for title, table in tables.items() if not table.get(name, ("", ""))[1]]:
            found.problems.append(f"{place}: '{name}' has nothing in {' or '.join(absent)}.")
            continue
        entry = Entry(
            place, name, speakers[name][1], labels[name][1], transcript=texts[name][1] if name in texts else None
        )
        try:
            recording = _cut(entry, segments[name][1]) if segments else name
            entry.path = _located(recordings[recording][1], folder)
        except (ValueError, KeyError):
            found.problems.append(
                f"{segments[name][0]}: a line reads `utterance recording start end [channel]`, "
                "with a recording of wav.scp."
            )
        else:
            found.entries.append(entry)
    return found


def _label_file(folder: Path) -> str:
    present = [name for name in LABEL_FILES if (folder / name).is_file()]
    if len(present) != 1:
        raise InputError(
            f"{folder}: which file holds the labels? Name it as `corpus.labels`, "
            f"or have just one of {listing(LABEL_FILES)}."
        )
    return present[0]


def _cut(entry: Entry, segment: str) -> str:
    """Give the entry its stretch, and return its recording. An end of -1 is the recording's end."""
    recording, start, end, *channel = segment.split()
    if channel:  # Kaldi counts channels from 0
        (entry.channel,) = (int(number) + 1 for number in channel)
    entry.start, entry.end = float(start), None if float(end) == -1 else float(end)
    if not 0 <= entry.start < (1e9 if entry.end is None else entry.end) <= 1e9 or (
        channel and not channel[0].isdigit()
    ):
        raise ValueError(segment)
    return recording


def _located(location: str, folder: Path) -> str:
    """Kaldi's relative paths start at the recipe's root, which is usually two folders up."""
    candidates = [base / location for base in (folder, *folder.parents[:2])]
    return str(next((path for path in candidates if path.exists()), candidates[0]))
