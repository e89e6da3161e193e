from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.corpus.shards import read_audio, read_shard
from emofuse.runtime.jobs import costed

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    snakemake.params.preparer.load()
    with costed(snakemake.output.cost):
        utterances = read_audio(read_shard(snakemake.input.shard))
        snakemake.params.preparer.prepare(utterances, Path(snakemake.output.prepared))
