"""`train: vosk`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from emofuse.recognisers.base import RecogniserPlan
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.trained_vosk.trainer import VoskTrainer
from emofuse.recognisers.training.planning import TrainedRecogniser
from emofuse.recognisers.vosk.decoder import VoskDecoder

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext


@dataclass(frozen=True, kw_only=True)
class TrainedVosk(TrainedRecogniser):
    kind, exports_model = "trained-vosk", True

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        trainer = VoskTrainer(Kaldi.of(context.study.kaldi), context.study.seed)
        return self.plan_models(name, context, trainer, VoskDecoder, [])
