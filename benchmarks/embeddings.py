"""Whisper-base embeddings of EmoDB, beside the usual Transformers call, which pads every utterance to 30 s."""

from one_core import DATA, side_by_side

import pandas as pd
import soundfile
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

from emofuse.systems.embedding.encoders import SpeechEncoder
from emofuse.runtime.hub import locate_model

folder = locate_model("openai/whisper-base", ["whisper"])
clips = [
    soundfile.read(DATA / "emodb" / path, dtype="float32")[0]
    for path in pd.read_csv(DATA / "emodb/manifest.csv").path[::25]
]
ours = SpeechEncoder(folder, "wide")
extractor, encoder = WhisperFeatureExtractor.from_pretrained(folder), WhisperModel.from_pretrained(folder).encoder


@torch.inference_mode()
def usual() -> None:
    for clip in clips:
        inputs = extractor(clip, sampling_rate=16_000, return_tensors="pt").input_features
        torch.cat(encoder(inputs, output_hidden_states=True).hidden_states).mean(dim=1)


side_by_side(f"{len(clips)} utterances", lambda: [ours.embed(clip, 16_000) for clip in clips], usual)
