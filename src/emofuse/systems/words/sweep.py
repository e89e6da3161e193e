"""One word classifier at every beam, in every fold, with each kind of training."""

from collections.abc import Iterator

import pandas as pd

from emofuse.evaluation.decisions import Decision, decision_table
from emofuse.evaluation.design import Design, Fold
from emofuse.evaluation.scores import FoldScores, Scores, SystemScores
from emofuse.runtime.jobs import progress
from emofuse.systems.words.base import FittedWords, WordClassifier
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.sources import WordSource


class Sweep:
    """Every utterance is vectorised once. The columns are shared, but a model learns only from its own rows."""

    def __init__(self, design: Design, source: WordSource, classifier: WordClassifier) -> None:
        self.design, self.source, self.classifier = design, source, classifier
        every = [*source.by_beam.values(), *filter(None, [source.references])]
        self.columns, matrices = classifier.vectorise(every)
        self.features = dict(zip(source.by_beam, matrices, strict=False))
        self.reference_features = matrices[-1] if source.references else None
        self._widest: dict[str, FittedWords] = {}
        self._matched: dict[tuple[float, str], Scores] = {}

    def decisions(self) -> pd.DataFrame:
        """Held-out decisions by beam and training."""
        return decision_table(self.design, self._decisions())

    def matched_scores(self, beam: float) -> SystemScores:
        """What fusion takes. Call `decisions` first, whose models this reuses."""
        return {
            name: FoldScores(
                self._matched[beam, name],
                self.classifier.inner_scores(self.columns, self.features[beam], self.design, fold),
            )
            for name, fold in self.design.folds.items()
        }

    def pooled_scores(self, beam: float, fold: Fold) -> FoldScores:
        """With training on the hypotheses and the references together."""
        given = self.columns, self.features[beam], self.design
        model = self.classifier.fitted(*given, fold.training, self.reference_features)
        return FoldScores(
            model.scores_of(self.features[beam][fold.held_out]),
            self.classifier.inner_scores(*given, fold, self.reference_features),
        )

    def widest_model(self, fold: Fold, is_pooled: bool) -> FittedWords:
        """That with which the fold was scored at the widest beam."""
        widest, model = max(self.source.by_beam), self._widest[fold.name]
        learnt = [self.source.by_beam[widest]]
        if is_pooled and self.source.references:
            learnt.append(self.source.references)
            model = self.classifier.fitted(
                self.columns, self.features[widest], self.design, fold.training, self.reference_features
            )
        return model.without_unseen(Tokens.joined([words.of_rows(fold.training) for words in learnt]))

    def _decisions(self) -> Iterator[Decision]:
        for fold in progress(list(self.design.folds.values()), "folds"):
            matched = {
                beam: self.classifier.fitted(self.columns, features, self.design, fold.training)
                for beam, features in self.features.items()
            }
            self._widest[fold.name] = matched[max(matched)]
            others = {"best": matched[self.source.best_beam(fold.training)]} if len(matched) > 1 else {}
            if self.reference_features is not None:
                others["reference"] = self.classifier.fitted(
                    self.columns, self.reference_features, self.design, fold.training
                )
            for beam, features in self.features.items():
                held_out = features[fold.held_out]
                self._matched[beam, fold.name] = scores = matched[beam].scores_of(held_out)
                yield {"beam": beam, "training": "matched"}, fold, scores.predicted
                for training, model in others.items():
                    yield {"beam": beam, "training": training}, fold, model.scores_of(held_out).predicted
