"""Whether the way that clips were recorded or stored tells their class. A classifier would learn that instead."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emofuse.corpus.bandwidth import by_recording

STOPPING_UAR, NOTED_UAR = 65, 55
CHANCE_LEVEL = 0.01  # in a small corpus, a few formats line up with a class by chance


@dataclass(frozen=True)
class Confound:
    fact: str
    label: str
    uar: float  # of that class against the rest
    values: list[str]  # those that are more common in the class

    def __str__(self) -> str:
        return f"the {self.fact} alone ({', '.join(self.values)}) tells the class {self.label} with UAR {self.uar:.0f}"


def confounds(audio: pd.DataFrame) -> Iterator[Confound]:
    """The links over NOTED_UAR, for one corpus's scored clips with their `class`."""
    facts = {
        "sample rate": audio.rate.astype(int).astype(str) + " Hz",
        "file format": audio.format,
        "number of channels": audio.channels.astype(int).astype(str),
        "telephone band": by_recording(audio, "lacks_highs").map({True: "nothing over 4 kHz", False: "wideband"}),
        "lower edge of the band": by_recording(audio, "lacks_lows").map({True: "cut off", False: "whole"}),
    }
    for fact, values in facts.items():
        if values.nunique() > 1 and audio["class"].nunique() > 1:
            counts = pd.crosstab(values, audio["class"])
            links = [_link(fact, label, counts[label], counts.sum(axis=1) - counts[label]) for label in counts]
            # With two classes both links are one. The rarer class says more.
            strongest = max(
                filter(None, links), key=lambda link: (round(link.uar, 6), -counts[link.label].sum()), default=None
            )
            if strongest and strongest.uar > NOTED_UAR:
                yield strongest


def _link(fact: str, label: str, own: pd.Series, rest: pd.Series) -> Confound | None:
    """The best rule gives each value to the side in which it is more common. None if chance would explain it."""
    from scipy.special import chdtrc  # slow to import, and seldom needed

    observed = np.array([own, rest])
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    if chdtrc(len(own) - 1, np.sum((observed - expected) ** 2 / expected)) > CHANCE_LEVEL:
        return None
    excess = own / own.sum() - rest / rest.sum()
    return Confound(fact, label, 50 + 50 * excess.clip(lower=0).sum(), list(excess.index[excess > 0]))
