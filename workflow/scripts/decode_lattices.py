import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.audio import read_clip
from emofuse.corpus.shards import clip_of, read_shard
from emofuse.jobs import logged
from emofuse.recognition.gmm_decoding import decode_to_lattices
from emofuse.recognition.kaldi.workshop import read_location
from emofuse.recognition.shard_decoding import cpu_seconds

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = read_location(snakemake.input.programs)
    clips, started = read_shard(snakemake.input.shard), cpu_seconds()
    speakers = [clip["speaker"] for clip in clips] if snakemake.wildcards.speakers == "known" else None
    model, lattices = Path(snakemake.input.model), Path(snakemake.output.lattices)
    decode_to_lattices(
        model, map(read_clip, map(clip_of, clips)), speakers, float(snakemake.wildcards.beam), programs, lattices
    )
    Path(snakemake.output.cost).write_text(json.dumps(cpu_seconds() - started))
