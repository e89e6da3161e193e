from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.report.tables import write_table
from emofuse.runtime.jobs import cost_in, used_gpu

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    cost = pd.DataFrame(snakemake.params.decodings, columns=["recogniser", "beam"])
    cost["cpu_seconds"] = list(map(cost_in, snakemake.input.costs))
    cost["cpu_per_audio_hour"] = cost.cpu_seconds * 3600 / pd.read_parquet(snakemake.input.audio).seconds.sum()
    cost["on_gpu"] = list(map(used_gpu, snakemake.input.costs))
    write_table(cost, snakemake.output.cost, snakemake.params.notes)
