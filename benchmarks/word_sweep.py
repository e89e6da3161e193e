"""A word sweep of 18,000 utterances, 8 beams, 3 classifiers and 10 folds, beside a plain scikit-learn loop.

The utterances are MELD's training lines, taken twice over, with simulated errors. Both sides do matched training.
scikit-learn has neither salience nor DMNB, so its quickest relatives, the naive Bayes classifiers, stand in.
"""

from one_core import DATA, report, timed

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import assign_folds
from emofuse.systems.words.base import word_classifier
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.sources import WordSource
from emofuse.systems.words.sweep import Sweep
from emofuse.recognisers.simulated import simulate
from emofuse.study.schema import checked_section
from emofuse.study.settings import FoldSettings
from emofuse.text.spelling import Spelling

lines = pd.concat([pd.read_csv(DATA / "meld-text/train_sent_emo.csv")] * 2, ignore_index=True)[:18_000]
rows = pd.DataFrame({"id": lines.index.map("{:05d}".format), "speaker": lines.Dialogue_ID, "test": False})
rows = rows.assign(
    label=np.where(lines.Emotion == "anger", "NEG", "IDL"), text=lines.Utterance.map(Spelling().normalise)
)
folds = assign_folds(rows, rows[["id"]], FoldSettings(10, 5, "speaker"), 0)
design = Design.from_tables(rows, folds)
del design.folds["all"]
heard = {
    wa: [each.words for each in simulate(rows, folds, wa, 0.3, 0.15, 0)] for wa in (20, 35, 50, 60, 70, 80, 90, 100)
}
texts = {wa: np.array([" ".join(words) for words in utterances], object) for wa, utterances in heard.items()}


def sweep() -> None:
    source = WordSource({wa: Tokens.of(utterances) for wa, utterances in heard.items()}, None, None)
    for name in ("salience", "svm", "dmnb"):
        Sweep(design, source, word_classifier(name, checked_section(("words",), {}))).decisions()


def plain_loop() -> None:
    split = {"token_pattern": r"\S+", "lowercase": False}
    pipelines = (
        make_pipeline(CountVectorizer(ngram_range=(1, 2), **split), MultinomialNB()),
        make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), binary=True, **split), LinearSVC(C=0.03, class_weight="balanced")
        ),
        make_pipeline(CountVectorizer(binary=True, **split), MultinomialNB()),
    )
    for utterances in texts.values():
        for fold in design.folds.values():
            for pipeline in pipelines:
                pipeline.fit(utterances[fold.training], design.labels[fold.training]).predict(utterances[fold.held_out])


sweep()  # loads the compiled code
report("word sweep", timed(sweep)[0], timed(plain_loop)[0])
