"""The speech part of RAVDESS (Livingstone and Russo 2018) in its own layout."""

import re
from pathlib import Path

from emofuse.corpus.layouts.named_files import list_named_files
from emofuse.corpus.listing import Listing
from emofuse.study.settings import CorpusSettings

EMOTIONS = ("neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise")
STATEMENTS = ("kids are talking by the door", "dogs are sitting by the door")
NAME = re.compile(r"03-01-(?P<emotion>0[1-8])-0[12]-(?P<statement>0[12])-0[12]-(?P<actor>\d\d)")


def read_ravdess(folder: Path, settings: CorpusSettings) -> Listing | None:
    return list_named_files(
        "RAVDESS",
        "en",
        sorted(folder.glob("Actor_[0-9][0-9]")),
        NAME,
        lambda name: (
            name["actor"],
            EMOTIONS[int(name["emotion"]) - 1],
            STATEMENTS[int(name["statement"]) - 1],
        ),
    )
