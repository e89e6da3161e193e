"""How much memory and time a job asks for."""

import math
from dataclasses import dataclass

# A formula gives what jobs take on one core of a recent server. A cluster's nodes may be slower and busier.
MEMORY_MARGIN, TIME_MARGIN = 1.3, 4
START_MEGABYTES, START_MINUTES = 400, 10  # on a cluster, Snakemake runs twice around each job


@dataclass(frozen=True)
class Workload:
    hours: float  # of the job's own audio
    rows: float  # thousands of utterances in the corpus
    classes: int
    folds: int  # in the job
    features: float = 0  # thousands


@dataclass(frozen=True)
class Needs:
    megabytes: float = 300
    minutes: float = 0.1
    gpu: bool = False  # whether it gains from one

    def memory(self, attempt: int) -> int:
        """In MB. Each retry doubles it."""
        return math.ceil(START_MEGABYTES + self.megabytes * MEMORY_MARGIN) * 2 ** (attempt - 1)

    def runtime(self, attempt: int) -> int:
        return math.ceil(START_MINUTES + self.minutes * TIME_MARGIN) * 2 ** (attempt - 1)


def network_needs(model_megabytes: float, minutes_per_megabyte: float) -> Needs:
    return Needs(1500 + 3 * model_megabytes, 0.5 + minutes_per_megabyte * model_megabytes, gpu=True)
