from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.corpus.shards import read_shard
from emofuse.evaluation.folds import split_names
from emofuse.recognisers.training.perplexity import language_model_table
from emofuse.report.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    spoken = pd.read_parquet(snakemake.input.audio).merge(pd.read_parquet(snakemake.input.transcripts), on="id")
    spoken["split"] = split_names(spoken)
    decoded = []
    for (name, _, shards), folder in zip(snakemake.params.models, snakemake.input.models, strict=True):
        ids = [
            clip["id"]
            for shard in shards
            for clip in read_shard(Path(snakemake.input.audio).with_name("shards") / f"{shard}.json")
        ]
        decoded.append((name, Path(folder), spoken[spoken.id.isin(ids)]))
    write_table(language_model_table(decoded), snakemake.output.language_models, snakemake.params.notes)
