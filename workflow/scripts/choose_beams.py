from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.corpus.shards import read_shard
from emofuse.recognisers.pilot import Pilot

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    pilot: Pilot = snakemake.params.pilot
    clips, prepared = read_shard(snakemake.input.shard), next(map(Path, snakemake.input.prepared), None)
    scratch = Path(snakemake.output.choice).with_suffix(".found")
    choice = pilot.run(snakemake.wildcards.source, clips, prepared, scratch, snakemake.params.corpus_seconds)
    choice.write(snakemake.output.choice)
