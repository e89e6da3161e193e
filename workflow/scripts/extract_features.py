from typing import TYPE_CHECKING

from emofuse.scripting import logged

import numpy as np

from emofuse.acoustic.features.extract import feature_vector
from emofuse.audio import read_clip
from emofuse.corpus.shards import clip_of, read_shard
from emofuse.jobs import progress
from emofuse.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    clips = [clip_of(record) for record in read_shard(snakemake.input.shard)]
    features = [feature_vector(*read_clip(clip), snakemake.params.settings) for clip in progress(clips, "utterances")]
    write_vectors(snakemake.output.features, [clip.id for clip in clips], np.array(features))
