from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.corpus.shards import read_audio, read_shard
from emofuse.runtime.jobs import costed

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    decoder, beam = snakemake.params.decoder, float(snakemake.wildcards.beam)
    decoder.load(beam)
    prepared = next(map(Path, snakemake.input.prepared), None)
    with costed(snakemake.output.cost):
        decoder.search(read_audio(read_shard(snakemake.input.shard)), beam, Path(snakemake.output.found), prepared)
