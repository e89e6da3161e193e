"""Decoding one shard, and what that costs."""

from pathlib import Path
from typing import Protocol

import numpy as np

from emofuse.corpus.shards import read_audio, read_shard
from emofuse.jobs import cpu_seconds
from emofuse.recognition.hypotheses import Hypothesis, write_decoded


class Decoder(Protocol):
    def decode(self, name: str, samples: np.ndarray, rate: int) -> Hypothesis: ...


def decode_shard(decoder: Decoder, shard: str | Path, output: str | Path) -> None:
    clips, started = read_shard(shard), cpu_seconds()
    hypotheses = [decoder.decode(clip["id"], *audio) for clip, audio in zip(clips, read_audio(clips), strict=True)]
    write_decoded(output, hypotheses, cpu_seconds() - started)
