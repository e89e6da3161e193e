from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.shard_decoding import decode_shard
from emofuse.recognition.whisper import WhisperDecoder

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    decoder = WhisperDecoder(Path(snakemake.params.ready), snakemake.params.language)
    decode_shard(decoder, snakemake.input.shard, snakemake.output.decoded)
