"""N-gram language models in the ARPA format."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from emofuse.corpus.text_files import read_lines
from emofuse.recognisers.training.training_set import SENTENCE_MARKS, Ngram
from emofuse.runtime.errors import InputError
from emofuse.text.spelling import Spelling

MOST_NGRAMS = 5_000_000  # the graph of more takes hours to build, and tens of gigabytes
COUNT, SECTION = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)"), re.compile(r"\\(\d+)-grams:")


def read_arpa(path: Path, spelling: Spelling | None = None, encoding: str | None = None) -> list[Ngram]:
    """An n-gram goes unless each word is one word in the `spelling`. Of two that then agree, the likelier stays."""

    @cache
    def spelt(word: str) -> str:
        if not spelling or word.lower() in SENTENCE_MARKS:
            return word.lower() if spelling else word
        return "" if " " in (normalised := spelling.normalise(word)) else normalised

    found: dict[str, Ngram] = {}
    for words, probability, backoff in _entries(path, encoding):
        normalised = list(map(spelt, words))
        if all(normalised) and probability >= found.get(key := " ".join(normalised), ("", probability))[1]:
            found[key] = key, probability, backoff
    if not found.keys() > SENTENCE_MARKS:
        raise InputError(f"{path}: this is not a language model in the ARPA format, with <s>, </s> and some words.")
    return list(found.values())


def arpa_lines(ngrams: Sequence[Ngram]) -> Iterator[str]:
    """`ngrams` has the shorter first."""
    by_order = {order: list(own) for order, own in groupby(ngrams, lambda each: each[0].count(" ") + 1)}
    yield "\\data\\"
    yield from (f"ngram {order}={len(own)}" for order, own in by_order.items())
    for order, own in by_order.items():
        yield f"\n\\{order}-grams:"
        for words, probability, backoff in own:
            yield f"{probability}\t{words}\t{backoff}" if backoff else f"{probability}\t{words}"
    yield "\n\\end\\"


def _entries(path: Path, encoding: str | None) -> Iterator[tuple[list[str], float, float]]:
    order, left = 0, 0
    for number, line in enumerate(map(str.strip, read_lines(path, encoding)), start=1):
        if not order and (count := COUNT.fullmatch(line)):
            if (left := left + int(count[2])) > MOST_NGRAMS:
                raise InputError(f"{path}: a language model may have {MOST_NGRAMS:,} n-grams at most. Prune it.")
        elif section := SECTION.fullmatch(line):
            order = int(section[1])
        elif line == "\\end\\":
            break
        elif order and line:
            probability, *words = line.split()
            try:
                (backoff,) = words[order:] or ["0"]
                yield [words[place] for place in range(order)], float(probability), float(backoff)
            except (ValueError, IndexError) as error:
                raise InputError(
                    f"{path}, line {number}: this should be a logarithm, {order} words and any back-off weight."
                ) from error
            left -= 1
    if left > 0:
        raise InputError(f"{path}: {left} of the n-grams that its header counts are missing. Is it cut off?")
