from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.recognition.hypotheses import write_decoded
from emofuse.recognition.imported import read_imported

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    ids, skipped = (list(pd.read_parquet(path).id) for path in (snakemake.input.labels, snakemake.input.skipped))
    settings = snakemake.params.settings
    hypotheses = read_imported(Path(settings["hypotheses"]), ids, skipped, settings["missing_as_empty"])
    write_decoded(snakemake.output.decoded, hypotheses, cpu_seconds=0)
