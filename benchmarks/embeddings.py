"""Whisper's embeddings of EmoDB, beside the usual Transformers call, which pads every utterance to 30 s.

usage: embeddings.py [MODEL]     (by default, Whisper-base)
"""

from one_core import DATA, side_by_side, timed

import sys

import numpy as np
import pandas as pd
import soundfile
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

from emofuse.runtime.hub import locate_model
from emofuse.runtime.startup import tune_process
from emofuse.systems.embedding.encoders import SpeechEncoder

tune_process()
folder = locate_model(sys.argv[1] if len(sys.argv) > 1 else "openai/whisper-base", ["whisper"])
clips = [
    soundfile.read(DATA / "emodb" / path, dtype="float32")
    for path in pd.read_csv(DATA / "emodb/manifest.csv").path[::25]
]
fast, exact = SpeechEncoder(folder, "wide"), SpeechEncoder(folder, "wide", exact=True)
extractor, encoder = WhisperFeatureExtractor.from_pretrained(folder), WhisperModel.from_pretrained(folder).encoder


@torch.inference_mode()
def usual() -> None:
    for samples, rate in clips:
        inputs = extractor(samples, sampling_rate=rate, return_tensors="pt").input_features
        torch.cat(encoder(inputs, output_hidden_states=True).hidden_states).mean(dim=1)


found, seconds = [], sum(len(samples) / rate for samples, rate in clips)
for name, each in (("float32", exact), ("the default precision", fast)):
    taken, embeddings = min(
        (timed(lambda each=each: np.array(list(each.embed_all(clips)))) for _ in range(3)), key=lambda run: run[0]
    )
    found.append((embeddings - embeddings.mean(axis=0)).ravel())
    print(f"{name}: {seconds / taken:.1f} times real time")
print(f"correlation of the two, less their means: {np.corrcoef(found)[0, 1]:.5f}")
side_by_side(f"{len(clips)} utterances", lambda: list(fast.embed_all(clips)), usual, rounds=1)
