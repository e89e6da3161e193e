"""Two closer looks at salience: the length of its n-grams, and the n-grams that it finds most telling."""

from dataclasses import replace

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.study.names import NO_BEAM, REFERENCE
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.salience import Salience
from emofuse.systems.words.sources import WordSource
from emofuse.systems.words.sweep import Sweep

ORDERS = (1, 2, 3)
LEAST_COUNT = 10
LISTED_PER_CLASS = 10


def ngram_orders(design: Design, sources: dict[str, Tokens], salience: Salience) -> pd.DataFrame:
    tables = []
    for source, tokens in sources.items():
        variants = {"salience": False} if source == REFERENCE else {"salience": False, "salience-confidence": True}
        for name, weighted in variants.items():
            for order in ORDERS:
                classifier = replace(salience, order=order, confidence_order=order, confidence_weighted=weighted)
                decisions = Sweep(design, WordSource({NO_BEAM: tokens}, None, None), classifier).decisions()
                tables.append(decisions.assign(recogniser=source, classifier=name, order=order))
    return measure(design, pd.concat(tables, ignore_index=True), ["recogniser", "classifier", "order"])


def salient_words(design: Design, sources: dict[str, Tokens]) -> pd.DataFrame:
    """The unsmoothed salience on all training speakers, for n-grams that occur LEAST_COUNT times or more."""
    rows = design.folds[FINAL_FOLD].training
    tables = []
    for source, tokens in sources.items():
        unsmoothed = Salience(order=max(ORDERS), smoothing=0, add_prior=False)
        ngrams, (counts,) = unsmoothed.vectorise([tokens])
        vocabulary, counts = ngrams.vocabulary, counts[rows]
        model = unsmoothed.fit(ngrams, counts, design.labels[rows], len(design.classes))
        columns = {
            "recogniser": source,
            "order": np.repeat(ORDERS, np.diff(vocabulary.ends, prepend=0)),
            "label": np.array(design.classes)[model.weights.argmax(axis=1)],
            "words": vocabulary.names(),
            "salience": model.salience.round(12),
            "count": counts.sum(axis=0).astype(int),
        }
        table = pd.DataFrame(columns).query(f"count >= {LEAST_COUNT}")
        table = table.sort_values(
            ["order", "label", "salience", "count", "words"], ascending=[True, True, False, False, True]
        )
        tables.append(table.groupby(["order", "label"]).head(LISTED_PER_CLASS))
    return pd.concat(tables, ignore_index=True)
