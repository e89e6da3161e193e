"""Berlin EmoDB (Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss 2005) in its own layout."""

import re
from pathlib import Path

from emofuse.corpus.layouts.named_files import list_named_files
from emofuse.corpus.listing import Listing
from emofuse.study.settings import CorpusSettings

EMOTIONS = {
    "W": "anger",
    "L": "boredom",
    "E": "disgust",
    "A": "fear",
    "F": "happiness",
    "T": "sadness",
    "N": "neutral",
}
# The corpus comes without transcripts. These are the ten sentences that its actors were given.
SENTENCES = {
    "a01": "der lappen liegt auf dem eisschrank",
    "a02": "das will sie am mittwoch abgeben",
    "a04": "heute abend könnte ich es ihm sagen",
    "a05": "das schwarze stück papier befindet sich da oben neben dem holzstück",
    "a07": "in sieben stunden wird es soweit sein",
    "b01": "was sind denn das für tüten die da unter dem tisch stehen",
    "b02": "sie haben es gerade hochgetragen und jetzt gehen sie wieder runter",
    "b03": "an den wochenenden bin ich jetzt immer nach hause gefahren und habe agnes besucht",
    "b09": "ich will das eben wegbringen und dann mit karl was trinken gehen",
    "b10": "die wird auf dem platz sein wo wir sie immer hinlegen",
}
NAME = re.compile(rf"(?P<speaker>\d\d)(?P<sentence>{'|'.join(SENTENCES)})(?P<emotion>[{''.join(EMOTIONS)}])[a-z]")


def read_emodb(folder: Path, settings: CorpusSettings) -> Listing | None:
    return list_named_files(
        "EmoDB",
        "de",
        [folder / "wav" if (folder / "wav").is_dir() else folder],
        NAME,
        lambda name: (name["speaker"], EMOTIONS[name["emotion"]], SENTENCES[name["sentence"]]),
    )
