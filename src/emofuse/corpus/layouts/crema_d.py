"""CREMA-D in its own layout, labelled with the emotion that each actor was asked for."""

import re
from pathlib import Path

from emofuse.corpus.layouts.named_files import list_named_files
from emofuse.corpus.listing import Listing
from emofuse.study.settings import CorpusSettings

EMOTIONS = {"ANG": "anger", "DIS": "disgust", "FEA": "fear", "HAP": "happiness", "NEU": "neutral", "SAD": "sadness"}
NAME = re.compile(rf"(?P<actor>\d+)_[A-Z]{{3}}_(?P<emotion>{'|'.join(EMOTIONS)})_[A-Z]{{1,2}}")


def read_crema_d(folder: Path, settings: CorpusSettings) -> Listing | None:
    return list_named_files(
        "CREMA-D",
        "en",
        [folder / "AudioWAV" if (folder / "AudioWAV").is_dir() else folder],
        NAME,
        lambda name: (name["actor"], EMOTIONS[name["emotion"]], None),
    )
