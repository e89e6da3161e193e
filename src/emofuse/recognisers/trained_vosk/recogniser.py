"""`train: vosk`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from emofuse.recognisers.base import RecogniserPlan
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.trained_vosk.trainer import VoskTrainer
from emofuse.recognisers.training.planning import TrainedRecogniser
from emofuse.recognisers.vosk.decoder import VoskDecoder
from emofuse.runtime.located import ModelFolder

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True, kw_only=True)
class TrainedVosk(TrainedRecogniser):
    kind, exports_model = "trained-vosk", True

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        return self.plan_models(name, context, VoskTrainer(Kaldi.of(context.study.kaldi), context.study.seed), [])

    def decoder(self, model: ModelFolder, context: "PlanningContext") -> VoskDecoder:
        return VoskDecoder(model)
