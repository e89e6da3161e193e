"""MELD (Poria, Hazarika, Majumder, Naik, Cambria and Mihalcea 2019): its tables, with or without its clips."""

from pathlib import Path
from typing import Any

from emofuse.corpus.listing import Entry, Listing
from emofuse.corpus.table import Table

HEADINGS = ("Utterance", "Speaker", "Emotion", "Dialogue_ID", "Utterance_ID")


def read_meld(folder: Path, settings: dict[str, Any]) -> Listing | None:
    """A split's clips are in a folder that has the split in its name. Their names repeat across splits."""
    tables = {split: folder / f"{split}_sent_emo.csv" for split in ("train", "dev", "test")}
    tables = {split: path for split, path in tables.items() if path.is_file()}
    if not tables:
        return None
    holders = [*folder.glob("*/"), *folder.glob("*/*/")]
    clips = {
        split: next(
            (found for found in sorted(holders) if split in found.name.lower() and any(found.glob("dia*.mp4"))), None
        )
        for split in tables
    }
    listing = Listing("MELD", [], list(tables.values()))
    for split, path in tables.items():
        table = Table(path, HEADINGS)
        for place, row in table.rows():
            name = f"dia{row['dialogueid']}_utt{row['utteranceid']}"
            clip = str((clips[split] or folder / split) / f"{name}.mp4") if any(clips.values()) else None
            if not (row["speaker"] and row["emotion"]):
                listing.problems.append(f"{place}: the speaker or the emotion is empty.")
            listing.entries.append(
                Entry(place, f"{split}_{name}", row["speaker"], row["emotion"], clip, row["utterance"], split)
            )
        listing.problems += table.problems
    return listing
