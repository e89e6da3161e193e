"""Hypotheses that were made elsewhere have no beam, and cannot be had for new audio."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from emofuse.corpus.shards import clip_of, records
from emofuse.recognisers.base import Decoder, Recogniser, RecogniserPlan
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.imported.reading import HypothesisFile
from emofuse.runtime.digests import file_digest

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True)
class Imported(Recogniser, HypothesisFile):
    kind, has_beam, needs_audio = "imported", False, False
    corpus_tables = ("labels", "skipped", "audio")

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        found, outside = self._read(vars(context.corpus))
        return RecogniserPlan(
            self,
            file_digest(Path(self.hypotheses)),
            has_confidences=any(confidence != 1 for each in found for confidence in each.confidences),
            notes=(f"{outside:,} words of the recogniser {name} lie in no utterance, and do not count.",)
            if outside
            else (),
            files=(self.hypotheses,),
        )

    def gather(
        self, beam: float, searched: Sequence[tuple[Decoder, Path]], corpus: Mapping[str, pd.DataFrame]
    ) -> list[Hypothesis]:
        return self._read(corpus)[0]

    def _read(self, corpus: Mapping[str, pd.DataFrame]) -> tuple[list[Hypothesis], int]:
        clips = [clip_of(record) for record in records(corpus["audio"])]
        return self.read(list(corpus["labels"].id), list(corpus["skipped"].id), clips)
