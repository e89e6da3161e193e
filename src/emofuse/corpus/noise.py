"""A user's own recordings of noise, for the degraded copies."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from emofuse.audio.files import AUDIO_SUFFIXES
from emofuse.audio.levels import SILENT_DB
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS
from emofuse.corpus.audio_index import TOO_LONG, audio_facts
from emofuse.corpus.listing import Entry
from emofuse.corpus.shards import ShardStore
from emofuse.runtime.digests import model_files
from emofuse.runtime.errors import InputError, raise_problems

MOST_RECORDINGS = 20_000


def read_noise(folder: Path, corpus_audio: pd.DataFrame, store: ShardStore) -> pd.DataFrame:
    """The path, seconds and digest of each audio file in the folder. Of a long one, only the beginning is used."""
    paths = [str(path.resolve()) for path in model_files(folder) if path.suffix.lower() in AUDIO_SUFFIXES]
    if not 0 < len(paths) <= MOST_RECORDINGS:
        raise InputError(f"{folder}: `augmentation.noise` must be a folder with 1 to {MOST_RECORDINGS:,} audio files.")
    entries = [Entry(path, path, "", "", path) for path in paths]
    noise = audio_facts(entries, store.index_cache("noise")).assign(path=paths)
    long = [replace(entries[row], end=LONGEST_UTTERANCE_SECONDS) for row in noise.index[noise.fault == TOO_LONG]]
    beginnings = audio_facts(long, store.index_cache("long-noise")).assign(path=[entry.path for entry in long])
    noise = pd.concat([noise[noise.fault != TOO_LONG], beginnings], ignore_index=True)
    is_speech = noise.path.isin(corpus_audio.path) | noise.digest.isin(corpus_audio.digest)
    faults = noise.fault.mask(noise.peak_db <= SILENT_DB + 1, "is silent")
    faults = faults.mask(is_speech, "is a recording of the corpus, whose speaker would be heard in other folds")
    raise_problems([f"{noise.path[row]}: this noise {fault}." for row, fault in faults.dropna().items()])
    return noise.sort_values("digest")[["path", "seconds", "digest"]]
