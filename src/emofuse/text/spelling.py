"""The one text normalisation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

import regex

from emofuse.text.letters import lower_case
from emofuse.text.marks import with_first_alternatives, without_marks
from emofuse.text.numbers import knows_numbers, readings

APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u0060\u00b4\u0092", "'"))
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
CHARACTER = regex.compile(rf"(?V1)([[{UNSPACED}]--\p{{Nd}}]\p{{M}}*)")
# Digits that touch a letter, as in mp3, are part of a word, unless the script sets no space there.
_LETTER = rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}\p{{Hangul}}]]"
NUMBER = regex.compile(
    rf"(?V1)(?<!{_LETTER})(?P<sign>[$€£])?(?P<number>[0-9]+(?:[.,:][0-9]+)*)"
    rf"(?P<ending>[%€]|st|nd|rd|th|'?s)?(?!{_LETTER})"
)
ABBREVIATION = regex.compile(r"(?<![\p{L}\p{M}\d.])\p{LC}(?:\.\p{LC})+(?![\p{L}\p{M}\d])(?:\.?'s\b)?")
ACRONYM = re.compile(r"\W*[A-Z]{2,6}\W*")
JOINED = re.compile("\\w[-\u2010\u200c]\\w")  # by a hyphen, or by Persian's half space


@dataclass(frozen=True)
class Term:
    """Some words, and any other wordings of the same speech. Where a wording has `·`, a space is optional."""

    words: tuple[str, ...]
    wordings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spelling:
    """A study's `text` section, which a saved model keeps."""

    language: str | None = None
    numbers: bool = True
    abbreviations: bool = True
    letter_forms: bool = True
    split_unspaced: bool = True

    def normalise(self, text: str) -> str:
        """Lower-case words in Unicode form NFKC, without punctuation or marks, one space apart."""
        return " ".join(word for term in self.terms(with_first_alternatives(text)) for word in term.words)

    def words_of(self, tokens: Sequence[str]) -> list[list[str]]:
        """What each of a recogniser's tokens normalises to. A mark may span several."""
        text, ends = without_marks(with_first_alternatives(" ".join(tokens))), accumulate(len(t) + 1 for t in tokens)
        return [
            self.normalise(text[end - len(token) - 1 : end]).split() for token, end in zip(tokens, ends, strict=True)
        ]

    def terms(self, text: str) -> Iterator[Term]:
        for token in without_marks(unicodedata.normalize("NFKC", text.translate(APOSTROPHES))).split():
            yield from _terms(token, self)

    @property
    def base_language(self) -> str | None:
        """`pt` for `pt-BR` and for `por`."""
        return self.language and _shortest_code(re.split("[-_]", self.language.lower())[0])

    @property
    def spells_numbers(self) -> bool:
        return self.numbers and knows_numbers(self.base_language)


@cache
def _shortest_code(code: str) -> str:
    if len(code) != 3:
        return code
    import iso639  # slow to import, and seldom needed

    return (iso639.is_language(code, "pt3") and iso639.Lang(pt3=code).pt1) or code


def has_unspaced_script(text: str) -> bool:
    return bool(CHARACTER.search(text))


@lru_cache(maxsize=2**18)
def _terms(token: str, spelling: Spelling) -> tuple[Term, ...]:
    text = _lowered(token, spelling)
    if spelling.abbreviations:
        text, found = ABBREVIATION.subn(lambda letters: letters[0].replace(".", ""), text)
        if found:
            return (_any_spacing([text], spelling),)
        if ACRONYM.fullmatch(token):
            return (Term(words := _words(text, spelling), (" ".join(words[0]),)),)
    terms, done = [], 0
    for number in NUMBER.finditer(text) if re.search("[0-9]", text) and spelling.spells_numbers else ():
        spoken = readings(number["number"], number["sign"] or number["ending"] or "", str(spelling.base_language))
        terms += [Term(_words(text[done : number.start()], spelling))]
        terms += [_any_spacing([_lowered(reading, spelling) for reading in spoken], spelling)]
        done = number.end()
    rest = text[done:]
    return (*terms, _any_spacing([rest], spelling) if JOINED.search(rest) else Term(_words(rest, spelling)))


def _lowered(text: str, spelling: Spelling) -> str:
    return lower_case(text, spelling.base_language) if spelling.letter_forms else text.lower()


def _any_spacing(texts: Sequence[str], spelling: Spelling) -> Term:
    """A term with the first text's words, which any of the texts matches however it is spaced."""
    worded = [_words(text, spelling) for text in texts]
    return Term(worded[0], tuple(dict.fromkeys("·".join("".join(words)) for words in worded if words)))


def _words(text: str, spelling: Spelling) -> tuple[str, ...]:
    """Letters of every script stay whole, with their accents and vowel signs. An apostrophe stays inside a word."""
    text = "".join(map(_kept, text))
    if spelling.split_unspaced and not text.isascii():
        text = CHARACTER.sub(r" \1 ", text)
    return tuple(filter(None, (word.strip("'") for word in text.split())))


@cache
def _kept(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":  # soft hyphens, joiners and the like sit inside words
        return ""
    return character if category[0] in "LMN" or character == "'" else " "
