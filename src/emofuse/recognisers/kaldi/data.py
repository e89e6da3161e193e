"""Utterances as Kaldi archives, under keys that are plain numbers."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
import soundfile

from emofuse.audio.clips import Utterance
from emofuse.audio.samples import as_pcm
from emofuse.corpus.shards import Record, read_audio
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir

RATE, FRAME_SECONDS = 16_000, 0.01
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


def write_utterances(workdir: KaldiWorkdir, utterances: Sequence[Record]) -> None:
    _, speakers = write_audio(workdir, read_audio(utterances))
    write_speakers(workdir, speakers)


def write_audio(workdir: KaldiWorkdir, utterances: Iterable[Utterance]) -> tuple[list[str], list[str]]:
    """Write `audio.scp` with its archive, `mfcc.conf` and `mfcc.ark`. Return the ids and the speakers."""
    places, ids, speakers = [], [], []
    with (workdir.folder / "audio.ark").open("wb") as archive:
        for number, utterance in enumerate(utterances):
            pcm, wave = as_pcm(utterance.samples, utterance.rate, RATE), io.BytesIO()
            soundfile.write(wave, np.pad(pcm, (0, max(SHORTEST_SAMPLES - len(pcm), 0))), RATE, format="WAV")
            places.append(f"{utterance_key(number)} audio.ark:{archive.tell()}")
            archive.write(wave.getvalue())
            ids.append(utterance.clip.id)
            speakers.append(utterance.speaker)
    workdir.write("audio.scp", places)
    workdir.write("mfcc.conf", MFCC_OPTIONS)
    workdir.run("compute-mfcc-feats --config=mfcc.conf scp:audio.scp ark:mfcc.ark")
    return ids, speakers


def write_speakers(workdir: KaldiWorkdir, speakers: Sequence[object]) -> None:
    """Write `utt2spk` and `spk2utt`."""
    members: dict[object, list[str]] = {}
    for number, speaker in enumerate(speakers):
        members.setdefault(speaker, []).append(utterance_key(number))
    groups = {f"s{number:07d}": keys for number, keys in enumerate(members.values())}
    workdir.write("spk2utt", (f"{speaker} {' '.join(keys)}" for speaker, keys in groups.items()))
    workdir.write("utt2spk", sorted(f"{key} {speaker}" for speaker, keys in groups.items() for key in keys))
