from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.corpus.shards import clip_of, records
from emofuse.recognition.hypotheses import write_decoded
from emofuse.recognition.imported import read_imported

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    ids, skipped = (list(pd.read_parquet(path).id) for path in (snakemake.input.labels, snakemake.input.skipped))
    clips = [clip_of(record) for record in records(pd.read_parquet(snakemake.input.audio))]
    hypotheses, _ = read_imported(snakemake.params.settings, ids, skipped, clips)
    write_decoded(snakemake.output.decoded, hypotheses, cpu_seconds=0)
