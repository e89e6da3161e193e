import time
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.corpus.shards import clip_of, read_shard
from emofuse.jobs import logged, progress
from emofuse.recognition.hypotheses import write_decoded
from emofuse.recognition.vosk_decoding import vosk_decoder

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    clips = [clip_of(record) for record in read_shard(snakemake.input.shard)]
    output = Path(snakemake.output.decoded)
    with vosk_decoder(Path(snakemake.params.model), float(snakemake.wildcards.beam), output.parent) as decoder:
        started = time.process_time()
        hypotheses = [decoder.decode(clip) for clip in progress(clips, "utterances")]
        write_decoded(output, hypotheses, time.process_time() - started)
