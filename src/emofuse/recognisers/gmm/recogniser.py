"""`train: gmm`."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from emofuse.recognisers.base import RecogniserPlan
from emofuse.recognisers.gmm.decoder import GmmDecoder
from emofuse.recognisers.gmm.trainer import GmmTrainer
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.training.planning import TrainedRecogniser
from emofuse.recognisers.training.resources import read_background
from emofuse.runtime.located import ModelFolder

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True, kw_only=True)
class Gmm(TrainedRecogniser):
    kind = "gmm"

    adaptation: str
    speakers: str
    lm_weight: float
    insertion_penalty: float
    background: str | None = None

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        trainer = GmmTrainer(Kaldi.of(context.study.kaldi), normalised=self.adaptation != "none")
        # Clusters are found within a shard, so shards that were cut by speaker would give the speakers away.
        by_speaker = self.speakers == "known"
        if self.background:
            plan = self._plan_adapted(name, context, trainer, Path(self.background), by_speaker)
        else:
            plan = self.plan_models(name, context, trainer, partial(self._decoder, context), [], by_speaker)
        # A saved model is told which files share a speaker.
        return replace(plan, final=replace(cast(GmmDecoder, plan.final), clustered=False))

    def _plan_adapted(
        self, name: str, context: "PlanningContext", trainer: GmmTrainer, background: Path, by_speaker: bool
    ) -> RecogniserPlan:
        corpus, index = context.corpus, context.store.index_cache(f"background-{name}")
        speech = read_background(background, corpus.spelling, self.encoding, corpus.audio, index)
        prior = self.store_training_set(context, trainer, speech, self.pronunciations(context), {})
        adapting, decoder = replace(trainer, background=prior), partial(self._decoder, context)
        plan = self.plan_models(name, context, adapting, decoder, list(speech.text), by_speaker)
        files = (*plan.files, str(background), *speech.path.unique())
        return replace(plan, trainers=plan.trainers | {prior.digest: trainer}, files=files)

    def _decoder(self, context: "PlanningContext", model: ModelFolder) -> GmmDecoder:
        kaldi, clustered = Kaldi.of(context.study.kaldi), self.speakers == "clustered"
        return GmmDecoder(model, kaldi, self.lm_weight, self.insertion_penalty, self.adaptation, clustered)
