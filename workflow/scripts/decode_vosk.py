from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.shard_decoding import decode_shard
from emofuse.recognition.vosk_decoding import vosk_decoder

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    model, output = Path(snakemake.params.ready or snakemake.input.trained[0]), Path(snakemake.output.decoded)
    with vosk_decoder(model, float(snakemake.wildcards.beam), output.parent) as decoder:
        decode_shard(decoder, snakemake.input.shard, output)
