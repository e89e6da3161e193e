from typing import TYPE_CHECKING

from emofuse.scripting import logged

import numpy as np

from emofuse.acoustic.features.extract import feature_vector
from emofuse.corpus.shards import read_audio, read_shard
from emofuse.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    clips = read_shard(snakemake.input.shard)
    features = [feature_vector(*audio, snakemake.params.settings) for audio in read_audio(clips)]
    write_vectors(snakemake.output.features, [clip["id"] for clip in clips], np.array(features))
