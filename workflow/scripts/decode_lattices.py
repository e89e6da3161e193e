import json
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.corpus.shards import read_audio, read_shard
from emofuse.jobs import cpu_seconds
from emofuse.recognition.gmm_decoding import decode_to_lattices
from emofuse.recognition.kaldi.workshop import read_location

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = read_location(snakemake.input.programs)
    clips, started = read_shard(snakemake.input.shard), cpu_seconds()
    speakers = [clip["speaker"] for clip in clips] if snakemake.wildcards.speakers == "known" else None
    model, lattices = Path(snakemake.input.model), Path(snakemake.output.lattices)
    steps, beam = snakemake.wildcards.adaptation, float(snakemake.wildcards.beam)
    decode_to_lattices(model, read_audio(clips), speakers, steps, beam, programs, lattices)
    Path(snakemake.output.cost).write_text(json.dumps(cpu_seconds() - started))
