"""The linear probe as a classifier."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from emofuse.runtime.needs import Needs, Workload
from emofuse.systems.base import Classifier, Features, Fit

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext
    from emofuse.evaluation.design import Design, Fold
    from emofuse.study.settings import Section


@dataclass(frozen=True)
class LayerProbe(Classifier):
    kind = "probe"

    seed: int = 0

    @classmethod
    def plan(cls, settings: "Section", context: "PlanningContext") -> Self:
        return cls(context.study.seed)

    def fit(self, features: Features, design: "Design", fold: "Fold") -> Fit:
        from emofuse.systems.probe.fitting import fit_probe

        return fit_probe(features.values, design, fold, self.seed)

    def needs(self, workload: Workload) -> Needs:
        size = workload.rows * workload.features
        return Needs(1500 + 30 * size, 0.5 + workload.folds * 0.03 * size)
