"""Utterances as Kaldi archives, under keys that are plain numbers."""

import io
from collections.abc import Sequence

import soundfile

from emofuse.audio import read_pcm
from emofuse.corpus.shards import Record, clip_of
from emofuse.recognition.kaldi.workshop import Workshop

RATE = 16_000
# No dither, so that the same audio always gives the same words.
MFCC_OPTIONS = (f"--sample-frequency={RATE}", "--use-energy=false", "--dither=0", "--high-freq=7200")
MFCC_COUNT = 13


def utterance_key(number: int) -> str:
    return f"u{number:07d}"


def write_features(shop: Workshop, utterances: Sequence[Record]) -> None:
    """Write `audio.ark`, `mfcc.conf` and `mfcc.ark`."""
    with (shop.folder / "audio.ark").open("wb") as archive:
        for number, utterance in enumerate(utterances):
            wave = io.BytesIO()
            soundfile.write(wave, read_pcm(clip_of(utterance), RATE), RATE, format="WAV")
            archive.write(f"{utterance_key(number)} ".encode() + wave.getvalue())
    shop.write("mfcc.conf", MFCC_OPTIONS)
    shop.run("compute-mfcc-feats --config=mfcc.conf ark:audio.ark ark:mfcc.ark")
