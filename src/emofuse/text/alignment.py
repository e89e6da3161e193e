"""Aligning a hypothesis with its reference as NIST's sclite does, but blind to spelling conventions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice, product

import numpy as np

from emofuse.runtime.compiled import compiled
from emofuse.text.letters import comparable
from emofuse.text.marks import alternatives
from emofuse.text.spelling import Spelling, Term

SUBSTITUTION_COST, GAP_COST = 4, 3
JOIN, GAP = -2, -1
MOST_WORDINGS = 64  # of one alternative

Pair = tuple[str, str]  # what was said and what was heard; a deletion or an insertion has one side empty
# The parts of a text, each with its alternatives, each with its terms or its words.
Parts = list[list[list[Term]]]
Lattice = Sequence[Sequence[Sequence[str]]]


def align_texts(said: str, heard: str, spelling: Spelling, unit: str = "word") -> list[Pair]:
    """Both are as they were written. `unit` is `word` or `character`.

    A number, abbreviation or hyphenated word may take the other side's wording, if that is one of the same speech.
    """
    said_parts, heard_parts = _parts(said, spelling), _parts(heard, spelling)
    plainly_said = [word for part in _lattice(said_parts, [], spelling) for word in part[0]]
    heard_lattice = _lattice(heard_parts, plainly_said, spelling)
    if any(len(part) > 1 for part in heard_lattice):
        hypothesis = [word for word, _ in align(heard_lattice, plainly_said) if word]
    else:
        hypothesis = [word for (words,) in heard_lattice for word in words]
    reference = _lattice(said_parts, hypothesis, spelling)
    if unit == "character":
        return align([["".join(words) for words in part] for part in reference], "".join(hypothesis))
    return align(reference, hypothesis)


def align(reference: Lattice, hypothesis: Sequence[str]) -> list[Pair]:
    """The cheapest alignment with any choice of the reference's alternatives."""
    numbers: dict[str, int] = {}
    # Each node is a word and the node before it, or a JOIN of two nodes. Node 0 is the start.
    nodes, last = [(JOIN, 0, 0)], 0
    for part in reference:
        start = last
        for choice, words in enumerate(part):
            end = start
            for word in words:
                nodes.append((numbers.setdefault(word, len(numbers)), end, end))
                end = len(nodes) - 1
            if choice:
                nodes.append((JOIN, last, end))
            last = len(nodes) - 1 if choice else end
    heard = np.array([numbers.setdefault(word, len(numbers)) for word in hypothesis], np.int64)
    words = [*numbers, ""]  # GAP is the last
    return [(words[said], words[heard]) for said, heard in _cheapest_path(np.array(nodes), heard, last).tolist()]


def _parts(text: str, spelling: Spelling) -> Parts:
    parts: Parts = []
    for wordings in alternatives(text):
        choices = [list(spelling.terms(wording)) for wording in wordings]
        parts += [choices] if len(choices) > 1 else [[[term]] for term in choices[0]]
    return parts


def _lattice(parts: Parts, other_side: Sequence[str], spelling: Spelling) -> Lattice:
    """Each term in its own words, and in those of its wordings that the other side has."""
    other_text = " ".join(other_side)

    def choices(term: Term) -> list[list[str]]:
        own, patterns = _comparable(term, spelling)
        found = {wording for pattern in patterns for wording in pattern.findall(other_text)} - {" ".join(own)}
        return [own, *map(str.split, sorted(found))] if found else [own]

    return [
        [[*chain(*words)] for terms in part for words in islice(product(*map(choices, terms)), MOST_WORDINGS)]
        for part in parts
    ]


@lru_cache(maxsize=2**18)
def _comparable(term: Term, spelling: Spelling) -> tuple[list[str], list[re.Pattern[str]]]:
    words, wordings = (
        [comparable(text, spelling.base_language) if spelling.letter_forms else text for text in texts]
        for texts in (term.words, term.wordings)
    )
    return words, [re.compile(rf"(?<!\S){re.escape(wording).replace('·', ' ?')}(?!\S)") for wording in wordings]


@compiled
def _cheapest_path(nodes: np.ndarray, heard: np.ndarray, last: int) -> np.ndarray:
    """Of equal paths, a match or substitution comes first, then an insertion, as in sclite."""
    costs = np.empty((len(nodes), len(heard) + 1), np.int32)
    for column in range(len(heard) + 1):
        costs[0, column] = GAP_COST * column
    for node in range(1, len(nodes)):
        word, before, other = nodes[node, 0], nodes[node, 1], nodes[node, 2]
        for column in range(len(heard) + 1):
            if word == JOIN:
                costs[node, column] = min(costs[before, column], costs[other, column])
            elif not column:
                costs[node, 0] = costs[before, 0] + GAP_COST
            else:
                paired = costs[before, column - 1] + SUBSTITUTION_COST * (word != heard[column - 1])
                costs[node, column] = min(paired, min(costs[node, column - 1], costs[before, column]) + GAP_COST)
    path = np.full((len(nodes) + len(heard), 2), GAP)
    node, column, step = last, len(heard), len(path)
    while node or column:
        word, before, cost = nodes[node, 0], nodes[node, 1], costs[node, column]
        if node and word == JOIN:
            node = before if costs[before, column] == cost else nodes[node, 2]
            continue
        step -= 1
        paired = node and column and costs[before, column - 1] + SUBSTITUTION_COST * (word != heard[column - 1]) == cost
        inserted = not paired and column and costs[node, column - 1] + GAP_COST == cost
        if paired or inserted:
            column -= 1
            path[step, 1] = heard[column]
        if not inserted:
            path[step, 0], node = word, before
    return path[step:]
