"""Utterances as Kaldi archives, under keys that are plain numbers."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
import soundfile

from emofuse.audio.samples import as_pcm
from emofuse.corpus.shards import Record, read_audio
from emofuse.recognition.kaldi.workshop import Workshop

RATE = 16_000
# No dither, so that the same audio always gives the same words.
MFCC_OPTIONS = (f"--sample-frequency={RATE}", "--use-energy=false", "--dither=0", "--high-freq=7200")
MFCC_COUNT = 13
SHORTEST_SAMPLES = RATE // 10  # Kaldi's programs stop at an utterance with no frame


def utterance_key(number: int) -> str:
    return f"u{number:07d}"


def spread_sample(items: Sequence[str], count: int) -> list[str]:
    """Up to `count` items, evenly spaced and in order."""
    count = min(count, len(items))
    return [items[number * len(items) // count] for number in range(count)]


def write_utterances(shop: Workshop, utterances: Sequence[Record]) -> None:
    write_audio(shop, read_audio(utterances))
    write_speakers(shop, [utterance["speaker"] for utterance in utterances])


def write_audio(shop: Workshop, recordings: Iterable[tuple[np.ndarray, int]]) -> None:
    """Write `audio.scp` with its archive, `mfcc.conf` and `mfcc.ark`."""
    places = []
    with (shop.folder / "audio.ark").open("wb") as archive:
        for number, (samples, rate) in enumerate(recordings):
            pcm, wave = as_pcm(samples, rate, RATE), io.BytesIO()
            soundfile.write(wave, np.pad(pcm, (0, max(SHORTEST_SAMPLES - len(pcm), 0))), RATE, format="WAV")
            places.append(f"{utterance_key(number)} audio.ark:{archive.tell()}")
            archive.write(wave.getvalue())
    shop.write("audio.scp", places)
    shop.write("mfcc.conf", MFCC_OPTIONS)
    shop.run("compute-mfcc-feats --config=mfcc.conf scp:audio.scp ark:mfcc.ark")


def write_speakers(shop: Workshop, speakers: Sequence[object]) -> None:
    """Write `utt2spk` and `spk2utt`."""
    members: dict[object, list[str]] = {}
    for number, speaker in enumerate(speakers):
        members.setdefault(speaker, []).append(utterance_key(number))
    groups = {f"s{number:07d}": keys for number, keys in enumerate(members.values())}
    shop.write("spk2utt", (f"{speaker} {' '.join(keys)}" for speaker, keys in groups.items()))
    shop.write("utt2spk", sorted(f"{key} {speaker}" for speaker, keys in groups.items() for key in keys))
