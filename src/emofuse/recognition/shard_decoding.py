"""Decoding one shard, and what that costs."""

from pathlib import Path
from typing import Protocol

import numpy as np

from emofuse.audio import read_clip
from emofuse.corpus.shards import clip_of, read_shard
from emofuse.jobs import cpu_seconds, progress
from emofuse.recognition.hypotheses import Hypothesis, write_decoded


class Decoder(Protocol):
    def decode(self, name: str, samples: np.ndarray, rate: int) -> Hypothesis: ...


def decode_shard(decoder: Decoder, shard: str | Path, output: str | Path) -> None:
    clips, started = [clip_of(record) for record in read_shard(shard)], cpu_seconds()
    hypotheses = [decoder.decode(clip.id, *read_clip(clip)) for clip in progress(clips, "utterances")]
    write_decoded(output, hypotheses, cpu_seconds() - started)
