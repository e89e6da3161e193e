"""The one text normalisation, for references and hypotheses alike."""

import re
import unicodedata
from functools import cache

# Noise and pause marks: [laughter], <unk>, {breath}, ++noise++, %hesitation and Kaldi's !SIL.
MARKS = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|\+\+\w+\+\+|(?<!\S)%[^\W\d]+|(?<!\S)!sil\b")
APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u0060\u00b4\u0092", "'"))


def normalise(text: str) -> str:
    """Lower-case words in Unicode form NFKC, without punctuation or marks, one space apart.

    Letters of every script stay whole, with their accents and vowel signs. An apostrophe stays
    inside a word. Lower case is used, not case folding, which would turn the German sharp s to ss.
    """
    text = MARKS.sub(" ", unicodedata.normalize("NFKC", text.translate(APOSTROPHES)).lower())
    words = (word.strip("'") for word in "".join(map(_spelling, text)).split())
    return " ".join(filter(None, words))


@cache
def _spelling(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # soft hyphens and joiners sit inside words
        return ""
    return character if category[0] in "LMN" or character == "'" else " "
