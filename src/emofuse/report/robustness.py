"""Each headline system on a sample of held-out utterances, under each condition, by the models that scored them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from emofuse.audio.degradation import CONDITIONS
from emofuse.audio.front_end import Quality
from emofuse.evaluation.decisions import MEASURES, measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES
from emofuse.evaluation.outcomes import held_out_outcomes
from emofuse.evaluation.scores import FoldScores, Scores, SystemScores
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.word_errors import word_errors
from emofuse.study.names import FINAL, variant_id
from emofuse.systems.base import Extractor, Features, Fitted, VoiceSystem
from emofuse.systems.fitting import Rows, ids_of, read_features, shards_of
from emofuse.systems.fusion.base import Fusion
from emofuse.systems.fusion.headline import fuse
from emofuse.systems.limits import Limits, Verdict
from emofuse.systems.lineup import Lineup
from emofuse.systems.vectors import vectors_of
from emofuse.systems.words.base import FittedWords
from emofuse.systems.words.ngrams import Tokens
from emofuse.text.spelling import Spelling

CONDITIONS_NOTE = "The noise, the room and the line are simulated."
SURE = 0.9
HeldOut = dict[str, Scores]  # by fold


@dataclass(frozen=True)
class Sample:
    """Its design holds out each of its utterances once for each condition."""

    design: Design
    rows: Rows
    positions: dict[str, np.ndarray]  # of each fold's held-out rows, among `rows`

    @classmethod
    def of(cls, design: Design, ids: Sequence[str]) -> "Sample":
        sampled = np.sort(design.ids.get_indexer(ids))
        every = np.tile(sampled, len(CONDITIONS))
        positions = {name: np.flatnonzero(np.isin(every, fold.held_out)) for name, fold in design.folds.items()}
        positions = {name: own for name, own in positions.items() if len(own)}
        folds = {name: replace(design.folds[name], held_out=every[own]) for name, own in positions.items()}
        return cls(replace(design, folds=folds), [(condition, sampled) for condition in CONDITIONS], positions)

    @property
    def conditions(self) -> np.ndarray:
        return np.array([condition for condition, own in self.rows for _ in own])

    def can_score(self, system: VoiceSystem) -> bool:
        """Speaker normalisation needs enough of each speaker."""
        fewest = pd.Series(self.design.speakers[self.rows[0][1]]).value_counts().min()
        return system.only_listens and (not system.speaker_normalised or fewest >= FEWEST_UTTERANCES)

    def voice_scores(self, system: VoiceSystem, fitted: Mapping[str, Fitted], files: Sequence[str]) -> HeldOut:
        values = read_features(system, files, self.design, self.rows).values
        return {fold: fitted[fold].scores(Features(values[own])) for fold, own in self.positions.items()}

    def word_scores(
        self, fitted: Mapping[str, FittedWords], heard: Sequence[Hypothesis], spelling: Spelling
    ) -> HeldOut:
        by_id = {each.id: each.normalised(spelling) for each in heard}
        ordered = [by_id[name] for name in ids_of(self.design, self.rows)]
        tokens = Tokens.of((each.words for each in ordered), (each.confidences for each in ordered))
        return {fold: fitted[fold].scores(tokens.of_rows(own)) for fold, own in self.positions.items()}

    def word_accuracy(
        self, heard: Sequence[Hypothesis], references: pd.DataFrame, spelling: Spelling, unit: str
    ) -> pd.Series:
        """By condition."""
        said = references[references.id.isin(self.design.ids[self.rows[0][1]])]
        written = pd.DataFrame({"id": each.id, "written": " ".join(each.words)} for each in heard)
        accuracy = {}
        for condition in CONDITIONS if len(said) and heard else ():
            own = said.assign(id=[variant_id(name, condition) for name in said.id])
            sums = word_errors(own, written, spelling, unit)[0].drop(columns="id").sum()
            accuracy[condition] = 100 - 100 * sums.drop("words").sum() / (sums.words or np.nan)
        return pd.Series(accuracy, dtype=float)

    def verdicts(
        self, limits: Limits, extractor: Extractor, files: Sequence[str], telephone: Verdict | None
    ) -> pd.DataFrame:
        """By condition, the percentages to which the saved model's limits would give a note, and no label."""
        ids, shards = ids_of(self.design, self.rows), shards_of(extractor, files)
        measured = zip(vectors_of(ids, shards), vectors_of(ids, shards, "qualities"), strict=True)
        verdicts = pd.DataFrame(limits.verdict(features, Quality(*quality)) for features, quality in measured)
        if telephone:
            verdicts.loc[(self.conditions == "telephone") & verdicts.is_trusted, list(Verdict._fields)] = list(
                telephone
            )
        found = pd.DataFrame({"noted": verdicts.note != "", "withheld": ~verdicts.is_trusted})
        return 100 * found.groupby(self.conditions).mean()


def robustness_table(
    sample: Sample, lineup: Lineup, clean: Mapping[str, SystemScores], degraded: Mapping[str, HeldOut]
) -> pd.DataFrame:
    """`degraded` has the subsystems that listen. A fusion with any other part is left out, since it would flatter."""
    systems = {
        name: {fold: FoldScores(scores, clean[name][fold].inner) for fold, scores in by_fold.items()}
        for name, by_fold in degraded.items()
    }
    for name, fused in lineup.fusions.items():
        if degraded.keys() >= set(fused.parts):
            systems[name] = fuse(sample.design, Fusion.named(fused.method), [systems[part] for part in fused.parts])[0]
    if lineup.final in systems:
        systems[FINAL] = systems[lineup.final]
    positions = np.concatenate(list(sample.positions.values()))
    outcomes = pd.concat(
        held_out_outcomes(sample.design, system)
        .assign(system=name, condition=sample.conditions[positions])
        .iloc[positions.argsort()]
        for name, system in systems.items()
    )
    is_sure, is_right = outcomes.confidence >= SURE, outcomes.predicted == sample.design.labels[outcomes.row]
    outcomes = outcomes.assign(
        id=sample.design.ids[outcomes.row],
        sure=100.0 * is_sure,
        sure_right=100.0 * is_right.where(is_sure).astype(float),
    )
    keys = ["system", "condition"]
    shares = outcomes.groupby(keys).agg(
        utterances=("id", "size"), sure=("sure", "mean"), sure_right=("sure_right", "mean")
    )
    table = measure(sample.design, outcomes, keys).join(shares, on=keys)
    return table[[*keys, "split", "utterances", *MEASURES, "sure", "sure_right"]]
