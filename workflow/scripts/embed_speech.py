from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

import numpy as np

from emofuse.audio import read_clip
from emofuse.corpus.shards import clip_of, read_shard
from emofuse.embeddings.encoders import SpeechEncoder
from emofuse.jobs import progress
from emofuse.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    clips = [clip_of(record) for record in read_shard(snakemake.input.shard)]
    encoder = SpeechEncoder(Path(snakemake.params.folder), snakemake.params.band)
    embeddings = [encoder.embed(*read_clip(clip)) for clip in progress(clips, "utterances")]
    write_vectors(snakemake.output.embeddings, [clip.id for clip in clips], np.array(embeddings))
