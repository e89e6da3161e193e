"""A scikit-learn estimator as a classifier."""

import inspect
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from emofuse.runtime.located import LocalFile
from emofuse.runtime.needs import Needs, Workload
from emofuse.systems.base import Classifier, Features, Fit

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext
    from emofuse.evaluation.design import Design, Fold
    from emofuse.study.settings import Section


@dataclass(frozen=True)
class ScikitLearn(Classifier):
    kind = "scikit-learn"

    path: str
    options: dict[str, Any]
    grid: dict[str, list[Any]]
    seed: int
    source: LocalFile  # of its class, which may be the user's own code
    can_be_saved: bool
    version: str  # of its library

    @classmethod
    def plan(cls, settings: "Section", context: "PlanningContext") -> Self:
        from emofuse.systems.own.scikit_learn.fitting import can_be_saved, candidates

        given = settings["classifier"], settings["options"], settings["grid"], context.study.seed
        estimator = candidates(*given, sorted(context.corpus.labels.label.unique()))[0]
        version = str(getattr(sys.modules[type(estimator).__module__.partition(".")[0]], "__version__", ""))
        return cls(*given, LocalFile.at(Path(inspect.getfile(type(estimator)))), can_be_saved(estimator), version)

    def fit(self, features: Features, design: "Design", fold: "Fold") -> Fit:
        from emofuse.systems.own.scikit_learn.fitting import candidates, fit_best

        estimators = candidates(self.path, self.options, self.grid, self.seed, design.classes)
        return fit_best(estimators, list(self.grid), features.flat, design, fold)

    def needs(self, workload: Workload) -> Needs:
        size, points = workload.rows * workload.features, math.prod(map(len, self.grid.values()))
        return Needs(1000 + 40 * size, workload.folds * points * (0.1 + 0.3 * size))

    @property
    def why_unsaved(self) -> str | None:
        return None if self.can_be_saved else f"only a pickle could hold a {self.path.rpartition('.')[2]}"
