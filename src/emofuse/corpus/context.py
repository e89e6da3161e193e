"""What a recogniser or a system may look at while it is planned."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emofuse.audio.clips import Clip
from emofuse.corpus.reading import Corpus
from emofuse.corpus.shards import ShardStore, clip_of, records
from emofuse.study.settings import Study


@dataclass(frozen=True)
class PlanningContext:
    study: Study
    corpus: Corpus
    folds: pd.DataFrame
    store: ShardStore
    models: Path  # the folder that trained models will be in

    @property
    def band(self) -> str:
        """`wide` or `telephone`."""
        if self.study.acoustic.features.band != "narrowest":
            return self.study.acoustic.features.band
        return "telephone" if self.corpus.scored_audio.telephone.any() else "wide"

    @property
    def scored_clips(self) -> list[Clip]:
        """One for each scored utterance. Without audio, its path is empty."""
        found = {record["id"]: clip_of(record) for record in records(self.corpus.scored_audio)}
        return [found.get(name) or Clip(name, "") for name in self.corpus.labels.id]
