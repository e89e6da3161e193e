"""The ways to say a number that is written in digits, from Unicode's rules for each language."""

import re
from decimal import Decimal
from functools import cache
from itertools import product
from typing import Any

GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*")
LONGEST_NUMBER = 12  # digits; a longer one is read out digit by digit
MOST_PARTS = 3  # of a time or a date, whose readings multiply
# What the rules leave out, for the language that most recognisers write in digits.
ENGLISH_UNITS = {"%": ("percent",), "$": ("dollars", "dollar"), "€": ("euros", "euro"), "£": ("pounds", "pound")}
ENGLISH_ORDINALS = ("st", "nd", "rd", "th")


@cache
def _rules(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    code = {"nb": "no", "tl": "fil"}.get(language, language)
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None


def knows_numbers(language: str | None) -> bool:
    return bool(language and _rules(language))


def readings(number: str, affix: str, language: str) -> list[str]:
    """The usual reading first. `affix` is the sign before the number, or the sign or ending after it."""
    english = language == "en"
    found = _readings(number, language, ordinal=english and affix in ENGLISH_ORDINALS)
    if not english:
        return found
    found += [reading.replace("one ", "a ", 1) for reading in found if reading.startswith("one ")]
    if affix in ("s", "'s"):  # the 90s
        return [re.sub("y$", "ie", reading) + "s" for reading in found]
    units = ENGLISH_UNITS.get(affix, ())[:: -1 if number == "1" else 1]
    return [f"{reading} {unit}" for unit in units for reading in found] + found


def _readings(number: str, language: str, ordinal: bool = False) -> list[str]:
    if number.isdigit():
        usual = len(number) <= LONGEST_NUMBER and (number == "0" or not number.startswith("0"))
        whole = _spelt(int(number), language, ordinal) if len(number) <= LONGEST_NUMBER else []
        return whole + _digits(number, language) if usual else _digits(number, language) + whole
    parts = re.split(r"[.,:]", number)
    found = _readings("".join(parts), language, ordinal) if GROUPED.fullmatch(number) else []
    if len(parts) == 2 and ":" not in number and len(number) <= LONGEST_NUMBER:
        found += _spelt(Decimal(".".join(parts)), language, False)[:1]
    each = [_readings(part, language)[: 4 if len(parts) <= MOST_PARTS else 1] for part in parts]
    if parts[1:] == ["00"]:  # a full hour, or a round sum
        each[1] = ["", "o'clock"]
    return found + [" ".join(words) for words in product(*each)]


def _spelt(number: int | Decimal, language: str, ordinal: bool) -> list[str]:
    """As a cardinal in each gender and case, as a year and as an ordinal."""
    from unicode_rbnf.engine import RbnfError

    rules, first = _rules(language), "spellout-ordinal" if ordinal else "spellout-numbering"
    names = [name for name, each in rules.rulesets.items() if name.startswith("spellout") and not each.is_private]
    try:
        by_rule = rules.format_number(number, ruleset_names=names).text_by_ruleset
    except (RbnfError, ArithmeticError, RecursionError):
        return []
    ordered = sorted(by_rule, key=lambda name: name != first)
    return list(dict.fromkeys(by_rule[name] for name in ordered if by_rule[name].strip()))


def _digits(number: str, language: str) -> list[str]:
    spoken = " ".join(_spelt(int(digit), language, False)[0] for digit in number)
    return [spoken, spoken.replace("zero", "oh")] if language == "en" else [spoken]
