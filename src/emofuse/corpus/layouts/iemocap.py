"""IEMOCAP in its own layout."""

import re
from pathlib import Path

from emofuse.corpus.listing import Entry, Listing
from emofuse.corpus.text_files import read_lines
from emofuse.study.settings import CorpusSettings

EMOTIONS = {
    "ang": "anger", "dis": "disgust", "exc": "excitement", "fea": "fear", "fru": "frustration",
    "hap": "happiness", "neu": "neutral", "oth": "other", "sad": "sadness", "sur": "surprise",
}  # fmt: skip
NO_AGREEMENT = "xxx"
EVALUATION = re.compile(r"\[[\d.]+ *- *[\d.]+\]\s+(?P<turn>(?P<dialogue>\S+)_(?P<sex>[FM])\w+)\s+(?P<emotion>\w+)\s+\[")
TRANSCRIPTION = re.compile(r"(?P<turn>\S+) \[[\d.-]+\]:(?P<text>.*)")


def read_iemocap(folder: Path, settings: CorpusSettings) -> Listing | None:
    evaluations = sorted(folder.glob("Session?/dialog/EmoEvaluation/[!.]*.txt"))
    if not evaluations:
        return None
    listing = Listing(
        "IEMOCAP", [], sorted({path.parent for path in evaluations}), unlabelled=(NO_AGREEMENT,), language="en"
    )
    for evaluation in evaluations:
        session = evaluation.parents[2]
        transcription = session / "dialog/transcriptions" / evaluation.name
        lines = read_lines(transcription) if transcription.exists() else []
        texts = {line["turn"]: line["text"].strip() for line in map(TRANSCRIPTION.match, lines) if line}
        listing.sources += [evaluation, transcription]
        for number, line in enumerate(read_lines(evaluation), start=1):
            place = f"{evaluation}, line {number}"
            if turn := EVALUATION.match(line):
                name, label = turn["turn"], EMOTIONS.get(turn["emotion"], turn["emotion"])
                path = str(session / "sentences/wav" / turn["dialogue"] / f"{name}.wav")
                extra = {"session": session.name, "sex": turn["sex"]}
                listing.entries.append(
                    Entry(place, name, f"{session.name}{turn['sex']}", label, path, texts.get(name), extra=extra)
                )
            elif line.startswith("["):
                listing.problems.append(f"{place}: a line reads `[start - end] turn emotion [V, A, D]`.")
    return listing
