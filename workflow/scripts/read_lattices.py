import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.corpus.shards import read_shard
from emofuse.jobs import cpu_seconds, progress
from emofuse.recognition.gmm_decoding import words_of_lattices
from emofuse.recognition.hypotheses import write_decoded
from emofuse.recognition.kaldi.workshop import read_location

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files, output = snakemake.input, Path(snakemake.output.decoded)
    settings = snakemake.params.weights | {"programs": read_location(files.programs)}
    started, hypotheses = cpu_seconds(), []
    for model, shard, lattices in progress(
        list(zip(files.models, files.shards, files.lattices, strict=True)), "shards"
    ):
        ids = [clip["id"] for clip in read_shard(shard)]
        hypotheses += words_of_lattices(
            Path(model), Path(lattices), ids, **settings, scratch=output.with_suffix(".work")
        )
    search_seconds = sum(json.loads(Path(cost).read_bytes()) for cost in files.costs)
    write_decoded(output, hypotheses, search_seconds + cpu_seconds() - started)
