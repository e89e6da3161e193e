from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import numpy as np

from emofuse.corpus.shards import read_audio, read_shard
from emofuse.embeddings.encoders import SpeechEncoder
from emofuse.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    clips = read_shard(snakemake.input.shard)
    encoder = SpeechEncoder(Path(snakemake.params.folder), snakemake.params.band)
    embeddings = [encoder.embed(*audio) for audio in read_audio(clips)]
    write_vectors(snakemake.output.embeddings, [clip["id"] for clip in clips], np.array(embeddings))
