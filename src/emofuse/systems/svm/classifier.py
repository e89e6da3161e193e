"""The ranked SVM as a classifier."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from emofuse.runtime.needs import Needs, Workload
from emofuse.study.settings import Section, SvmGrid
from emofuse.systems.base import Classifier, Features, Fit

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext
    from emofuse.evaluation.design import Design, Fold

DEFAULT_CANDIDATES = 16


@dataclass(frozen=True)
class RankedSvm(Classifier):
    kind = "svm"

    grid: SvmGrid
    seed: int
    experiments: bool = False  # whether to compare the 2009 paper's variants too

    @classmethod
    def plan(cls, settings: Section, context: "PlanningContext") -> Self:
        return cls(context.study.acoustic.grid, context.study.seed, settings.get("experiments", False))

    def fit(self, features: Features, design: "Design", fold: "Fold") -> Fit:
        from emofuse.systems.svm.fitting import fit_svm

        return fit_svm(self, features, design, fold)

    def needs(self, workload: Workload) -> Needs:
        candidates = len(self.grid.feature_counts) + len(self.grid.costs) * len(self.grid.gammas)
        return svm_needs(workload, candidates / DEFAULT_CANDIDATES * self.effort * (workload.classes - 1))

    @property
    def effort(self) -> int:
        return 4 if self.experiments else 1


def svm_needs(workload: Workload, searches: float) -> Needs:
    kernel = 15 * min(workload.rows, 10) ** 2
    megabytes = 500 + kernel + 26 * workload.rows * workload.features
    return Needs(megabytes, workload.folds * searches * (0.1 + 0.03 * workload.rows))
