"""How well a trained recogniser's language model predicts the transcripts of speakers that it has not heard."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

import pandas as pd

from emofuse.recognisers.training.arpa import read_arpa


class LanguageModel:
    """A back-off n-gram model."""

    def __init__(self, entries: dict[tuple[str, ...], tuple[float, float]]) -> None:
        self.entries = entries  # log10 of the probability and of the back-off weight
        self.order = max(map(len, entries))

    @classmethod
    def read(cls, arpa: Path) -> Self:
        return cls({tuple(words.split()): (log, backoff) for words, log, backoff in read_arpa(arpa)})

    def log_probability(self, ngram: tuple[str, ...]) -> float:
        if ngram in self.entries:
            return self.entries[ngram][0]
        return self.entries.get(ngram[:-1], (0.0, 0.0))[1] + self.log_probability(ngram[1:])

    def measure(self, text: str) -> tuple[float, int, int, int]:
        """Log10 probability, the events that it covers, the words, and those outside the vocabulary."""
        words = ("<s>", *text.split(), "</s>")
        known = [place for place in range(1, len(words)) if (words[place],) in self.entries]
        total = sum(self.log_probability(words[max(0, place + 1 - self.order) : place + 1]) for place in known)
        return total, len(known), len(words) - 2, len(words) - 1 - len(known)


def language_model_table(decoded: Iterable[tuple[str, Path, pd.DataFrame]]) -> pd.DataFrame:
    """From each recogniser's name, one of its models, and the `split` and `text` of what that model decodes."""
    rows = []
    for name, folder, utterances in decoded:
        model = LanguageModel.read(folder / "lm.arpa")
        rows += [(name, row.split, *model.measure(row.text)) for row in utterances.itertuples()]
    sums = pd.DataFrame(rows, columns=["recogniser", "split", "log", "events", "words", "unknown"])
    sums = sums.groupby(["recogniser", "split"], sort=False).sum()
    return pd.DataFrame(
        {"perplexity": 10 ** (-sums.log / sums.events), "oov": 100 * sums.unknown / sums.words}
    ).reset_index()
