"""One fold of the `acoustic` system by its number of training utterances, and what its bounds cost in accuracy."""

from one_core import timed

import resource

import numpy as np
import pandas as pd

from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.metrics import uar_of_scores
from emofuse.runtime.plain import from_plain
from emofuse.study.schema import checked_section
from emofuse.study.settings import SvmGrid
from emofuse.systems.svm import search

FEATURES, FACTORS, HELD_OUT = 1556, 60, 5000


def simulated(size: int) -> tuple[np.ndarray, Design]:
    """Noisy mixtures of a few factors, some of which decide the class. The held-out rows are always the same."""
    mixing, factors = (np.random.default_rng(seed) for seed in range(2))
    hidden = factors.standard_normal((HELD_OUT + size, FACTORS), np.float32)
    labels = (hidden[:, :8].sum(axis=1) + hidden[:, 8] * hidden[:, 9] + 2 * hidden[:, -1] > 1.5).astype(int)
    loadings = mixing.standard_normal((FACTORS - 1, FEATURES), np.float32) ** 3
    features = mixing.standard_normal((len(labels), FEATURES), np.float32)
    features *= 40
    features += hidden[:, :-1] @ loadings
    rows = np.arange(len(labels))
    fold = Fold("1", rows[HELD_OUT:], rows[:HELD_OUT], rows[HELD_OUT:] % 5)
    return features, Design(pd.Index(rows), rows, labels, ["IDL", "NEG"], {"1": fold})


def measure(size: int, title: str) -> None:
    features, design = simulated(size)

    def fit() -> np.ndarray:
        source, settings = search.fixed_features(features), from_plain(checked_section(("acoustic",), {}), SvmGrid)
        found = search.FoldSearch(source, np.zeros(FEATURES), design, design.folds["1"], settings, 0)
        return found.scores(found.chosen()).held_out.by_class

    seconds, scores = timed(fit)
    peak, uar = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        uar_of_scores(design.labels[:HELD_OUT], scores),
    )
    print(f"{size:,} utterances, {title}: {seconds:.0f} s, UAR {uar:.1f}, peak so far {peak:.1f} GiB", flush=True)


for size in (1000, 3000, 10_000, 100_000):
    measure(size, "bounded")
search.CHOOSING_ROWS = 10_000
measure(10_000, "every candidate on every row")
