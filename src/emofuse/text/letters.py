"""Letter case and letter forms."""

import re
import unicodedata

TURKIC = ("tr", "az")  # where I and İ are different letters
# Signs that most writers leave out: Arabic vowel marks and the stretching tatweel, and Hebrew points.
OPTIONAL_SIGNS = re.compile(
    "[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"
)
# Arabic letters that keyboards and writers use for one another: alefs, yehs, kafs and hehs.
ARABIC_FORMS = str.maketrans(
    dict.fromkeys("\u0622\u0623\u0625\u0671", "\u0627")
    | dict.fromkeys("\u0649\u06cc", "\u064a")
    | {"\u06a9": "\u0643"}
    | dict.fromkeys("\u0629\u06c0", "\u0647")
)
# Stress marks, which Greek capitals and most Russian text drop, and the dots of Russian yo.
STRESS = re.compile("(?<=[\u0370-\u04ff])[\u0301\u0308]+(?<![\u0456\u0433\u043a].)")


def lower_case(text: str, language: str | None) -> str:
    """With one form for each letter and digit. Case folding is not used, since it would turn ß to ss."""
    if text.isascii() and language not in TURKIC:
        return text.lower()
    text = text.replace("\u0130", "i").replace("I", "\u0131" if language in TURKIC else "i")
    text = OPTIONAL_SIGNS.sub("", text.lower()).translate(ARABIC_FORMS)
    return re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)


def comparable(word: str, language: str | None) -> str:
    """A lower-case word without the differences that its capitals would not show."""
    if word.isascii():
        return word
    word = word.casefold() if language in TURKIC else word.casefold().replace("\u0131", "i")
    return unicodedata.normalize("NFC", STRESS.sub("", unicodedata.normalize("NFD", word)))
