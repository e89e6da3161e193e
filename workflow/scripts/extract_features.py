from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.audio.clips import Utterance
from emofuse.audio.front_end import Quality
from emofuse.corpus.shards import clip_of, read_shard, read_speech
from emofuse.systems.vectors import write_vectors

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    extractor, clips, qualities = snakemake.params.extractor, read_shard(snakemake.input.shard), list[Quality]()
    utterances = read_speech(clips, qualities) if extractor.reads_audio else map(Utterance.unheard, map(clip_of, clips))
    write_vectors(snakemake.output.features, [clip["id"] for clip in clips], extractor.extract(utterances), qualities)
