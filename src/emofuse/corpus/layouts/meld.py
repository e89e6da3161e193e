"""MELD (Poria, Hazarika, Majumder, Naik, Cambria and Mihalcea 2019): its tables, with or without its clips."""

from pathlib import Path

from emofuse.audio.files import AUDIO_SUFFIXES
from emofuse.corpus.listing import Entry, Listing
from emofuse.corpus.table import Table
from emofuse.runtime.errors import InputError
from emofuse.study.settings import CorpusSettings

HEADINGS = ("Utterance", "Speaker", "Emotion", "Dialogue_ID", "Utterance_ID")
SPLITS = ("train", "dev", "test")
CORRECTED = "final_videos_test"  # starts the name of a test clip that its makers cut again


def read_meld(folder: Path, settings: CorpusSettings) -> Listing | None:
    """A split's clips are in a folder that has the split in its name. Their names repeat across splits."""
    holders = [folder, *sorted(folder.glob("*/")), *sorted(folder.glob("*/*/"))]
    found = {split: [holder / f"{split}_sent_emo.csv" for holder in holders] for split in SPLITS}
    tables = {split: present[0] for split, paths in found.items() if (present := list(filter(Path.is_file, paths)))}
    if not tables:
        return None
    clips = {split: _clips(split, holders[1:], folder) for split in SPLITS}
    if missing := [split for split in SPLITS if split not in tables and (split == "train" or clips[split])]:
        raise InputError(
            f"{folder}: MELD's table {missing[0]}_sent_emo.csv is not in this folder, or in one inside it."
        )
    listing = Listing("MELD", [], [*tables.values(), *holders[1:]], language="en")
    for split, path in tables.items():
        table = Table(path, HEADINGS, settings.encoding)
        for place, row in table.rows():
            name = f"dia{row['dialogueid']}_utt{row['utteranceid']}"
            clip = clips[split].get(CORRECTED + name) or clips[split].get(name) or folder / split / f"{name}.mp4"
            if not (row["speaker"] and row["emotion"]):
                listing.problems.append(f"{place}: the speaker or the emotion is empty.")
            audio = str(clip) if any(clips.values()) else None
            listing.entries.append(
                Entry(place, f"{split}_{name}", row["speaker"], row["emotion"], audio, row["utterance"], split)
            )
        listing.problems += table.problems
    return listing


def _clips(split: str, holders: list[Path], folder: Path) -> dict[str, Path]:
    """By their stems, from the first folder of the split that has any."""
    for holder in (holder for holder in holders if split in str(holder.relative_to(folder)).lower()):
        files = sorted(holder.glob("*dia*_utt*"))
        if clips := {path.stem: path for path in files if path.suffix.lower() in AUDIO_SUFFIXES}:
            return clips
    return {}
