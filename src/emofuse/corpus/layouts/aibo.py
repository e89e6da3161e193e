"""FAU Aibo as the 2009 Emotion Challenge lays it out, with two classes or with five."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from emofuse.corpus.listing import Entry, Listing
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.runtime.errors import InputError
from emofuse.study.settings import CorpusSettings

LABEL_FOLDER = "labels/IS2009EmotionChallenge"
TRANSLITERATION = "transliteration/transliteration.txt"
CHUNK = re.compile(r"(Ohm|Mont)_(\d+)_\d+_\d+")
SPLITS = {"Ohm": "train", "Mont": "test"}
NEGATIVE = frozenset({"angry", "touchy", "reprimanding", "emphatic"})


def read_aibo(folder: Path, settings: CorpusSettings) -> Listing | None:
    if not (folder / LABEL_FOLDER).is_dir():
        return None
    label_file = folder / LABEL_FOLDER / (settings.labels or "chunk_labels_2cl_corpus.txt")
    if not label_file.is_file():
        raise InputError(f"{label_file}: this file of Aibo's labels is not there.")
    listing = Listing("FAU Aibo", [], [label_file, folder / TRANSLITERATION], language="de")
    for name, (place, rest) in read_keyed_lines(label_file, listing.problems).items():
        if not (chunk := CHUNK.fullmatch(name)) or not rest:
            listing.problems.append(f"{place}: a line reads `Ohm_01_001_00 label confidence`.")
            continue
        path = str(folder / "wav" / f"{name}.wav")
        listing.entries.append(
            Entry(place, name, f"{chunk[1]}_{chunk[2]}", rest.split()[0], path, split=SPLITS[chunk[1]])
        )
    if not settings.transcripts and (folder / TRANSLITERATION).is_file():
        texts = read_keyed_lines(folder / TRANSLITERATION, listing.problems, settings.encoding)
        for entry in listing.entries:
            entry.transcript = texts[entry.id][1] if entry.id in texts else None
    return listing


def aibo_chunk_label(word_labels: Iterable[Sequence[str]]) -> str:
    """NEG or IDL for a chunk, from each of its words' five labels (Metze et al. 2010, section 2).

    It is NEG if half of all the labels are negative (angry, touchy, reprimanding or emphatic), or if a
    third are and nine tenths are either negative or neutral.
    """
    counts = Counter(label.strip().lower() for word in word_labels for label in word)
    total, negative = counts.total(), sum(counts[label] for label in NEGATIVE)
    if not total:
        raise ValueError("A chunk needs at least one labelled word.")
    mostly_neutral = 3 * negative >= total and 10 * (negative + counts["neutral"]) >= 9 * total
    return "NEG" if 2 * negative >= total or mostly_neutral else "IDL"
