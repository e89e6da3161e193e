"""Utterances as sparse matrices of n-gram counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class Tokens:
    """The words of many utterances, end to end."""

    words: np.ndarray
    lengths: np.ndarray
    confidences: np.ndarray

    @classmethod
    def of(cls, utterances: Iterable[Sequence[str]], confidences: Iterable[Sequence[float]] | None = None) -> Self:
        utterances = list(utterances)
        words = np.fromiter(chain.from_iterable(utterances), object)
        weights = np.ones(len(words)) if confidences is None else np.fromiter(chain.from_iterable(confidences), float)
        return cls(words, np.array([len(utterance) for utterance in utterances], int), weights)

    @classmethod
    def joined(cls, parts: Sequence["Tokens"]) -> Self:
        return cls(
            *(np.concatenate([getattr(part, name) for part in parts]) for name in ("words", "lengths", "confidences"))
        )

    def of_rows(self, rows: np.ndarray) -> "Tokens":
        """The utterances at `rows`, which are in rising order."""
        kept = np.repeat(np.isin(np.arange(len(self.lengths)), rows), self.lengths)
        return Tokens(self.words[kept], self.lengths[rows], self.confidences[kept])

    def texts(self) -> list[str]:
        ends = np.cumsum(self.lengths)
        return [" ".join(self.words[end - length : end]) for length, end in zip(self.lengths, ends, strict=True)]


@dataclass(frozen=True)
class Vocabulary:
    """Columns for single words, then pairs, and so on, each in sorted order.

    A longer n-gram is stored as one number, made of its prefix's column and its last word's.
    """

    words: list[str]
    longer: list[np.ndarray]

    @classmethod
    def of(cls, tokens: Tokens, order: int) -> Self:
        codes, words = pd.factorize(tokens.words, sort=True)
        longer, prefixes = [], codes
        for length in range(2, order + 1):
            keys = _keys(prefixes, codes, tokens, length, len(words))
            longer.append(np.unique(keys[keys >= 0]))
            prefixes = pd.Index(longer[-1]).get_indexer(keys)
        return cls(list(words), longer)

    @property
    def order(self) -> int:
        return 1 + len(self.longer)

    @cached_property
    def _indices(self) -> list[pd.Index]:
        return [pd.Index(self.words, dtype=object), *map(pd.Index, self.longer)]

    @property
    def ends(self) -> np.ndarray:
        """Where the columns of each order end."""
        return np.cumsum([len(self.words), *map(len, self.longer)])

    def counts(self, tokens: Tokens, confidence_weighted: bool = False) -> sparse.csr_array:
        """A row for each utterance. Weighted, an n-gram counts as the product of its words' confidences."""
        codes = self._indices[0].get_indexer(pd.Index(tokens.words, dtype=object))
        rows = np.repeat(np.arange(len(tokens.lengths)), tokens.lengths)
        confidences = tokens.confidences if confidence_weighted else np.ones(len(codes))
        columns, weights, first = codes, confidences, 0
        found = []
        for length in range(1, self.order + 1):
            if length > 1:
                columns = self._indices[length - 1].get_indexer(_keys(columns, codes, tokens, length, len(self.words)))
                weights, first = weights * np.roll(confidences, 1 - length), self.ends[length - 2]
            known = (columns >= 0) & (weights > 0)
            found.append((weights[known], rows[known], first + columns[known]))
        values, rows, columns = map(np.concatenate, zip(*found, strict=True))
        return sparse.csr_array(
            (values, (rows.astype(np.int32), columns.astype(np.int32))),
            shape=(len(tokens.lengths), self.ends[-1]),
        )

    def names(self) -> np.ndarray:
        """Each column's words, one space apart."""
        names = [self._indices[0].to_numpy()]
        for keys in self.longer:
            prefixes, lasts = np.divmod(keys, len(self.words) or 1)
            names.append(names[-1][prefixes] + " " + names[0][lasts])
        return np.concatenate(names)

    def columns_of(self, part: "Vocabulary") -> np.ndarray:
        """Where each column of a vocabulary that this one contains is."""
        return pd.Index(self.names(), dtype=object).get_indexer(pd.Index(part.names(), dtype=object))


def _keys(prefixes: np.ndarray, codes: np.ndarray, tokens: Tokens, length: int, words: int) -> np.ndarray:
    """The number of the n-gram that starts at each word, or -1 if it is unknown or runs past the end."""
    words_left = np.repeat(np.cumsum(tokens.lengths), tokens.lengths) - np.arange(len(codes))
    lasts = np.roll(codes, 1 - length)
    return np.where((words_left >= length) & (prefixes >= 0) & (lasts >= 0), prefixes * words + lasts, -1)
