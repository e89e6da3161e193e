import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.corpus.shards import read_shard
from emofuse.jobs import logged
from emofuse.recognition.gmm_decoding import words_of_lattices
from emofuse.recognition.hypotheses import write_decoded
from emofuse.recognition.kaldi.workshop import read_location
from emofuse.recognition.shard_decoding import cpu_seconds

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = read_location(snakemake.input.programs)
    lattices, cost = map(Path, snakemake.input.lattices)
    ids, output = [clip["id"] for clip in read_shard(snakemake.input.shard)], Path(snakemake.output.decoded)
    started = cpu_seconds()
    hypotheses = words_of_lattices(
        Path(snakemake.input.model),
        lattices,
        ids,
        **snakemake.params.weights,
        programs=programs,
        scratch=output.with_suffix(".work"),
    )
    write_decoded(output, hypotheses, json.loads(cost.read_bytes()) + cpu_seconds() - started)
