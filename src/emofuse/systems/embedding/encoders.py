"""Pretrained speech encoders, pooled to one vector for each layer."""

from pathlib import Path

import numpy as np
import soxr
import torch
from transformers import AutoConfig, AutoFeatureExtractor, AutoModel, WhisperModel

from emofuse.audio.band import TELEPHONE_RATE
from emofuse.audio.levels import SILENT_DB, frame_levels, frame_size, pieces
from emofuse.runtime.hub import device

RATE = 16_000
WINDOW_SECONDS = 30
SHORTEST_SAMPLES = RATE // 10
SPEECH_RANGE_DB = 35  # frames further below the loudest are pauses
MARGIN_FRAMES = 10
BAND_RATES = {"wide": RATE, "telephone": TELEPHONE_RATE}


class SpeechEncoder:
    """Utterances go through one at a time and unpadded, so none depends on another."""

    def __init__(self, folder: Path, band: str) -> None:
        self.band_rate = BAND_RATES[band]
        self.extractor = AutoFeatureExtractor.from_pretrained(folder)
        self.is_whisper = AutoConfig.from_pretrained(folder).model_type == "whisper"
        kind = WhisperModel if self.is_whisper else AutoModel
        model = kind.from_pretrained(folder, dtype=torch.float32)
        self.model = (model.encoder if self.is_whisper else model).to(device()).eval()

    def embed(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """A row for each layer, which is its mean over the speech frames."""
        samples = soxr.resample(soxr.resample(samples, rate, self.band_rate), self.band_rate, RATE)
        samples = np.pad(samples, (0, max(SHORTEST_SAMPLES - len(samples), 0))).astype(np.float32)
        speech = speech_frames(samples)
        first, last = np.flatnonzero(speech)[[0, -1]]
        first, size = max(first - MARGIN_FRAMES, 0), frame_size(RATE)
        samples, speech = samples[first * size : (last + 1 + MARGIN_FRAMES) * size], speech[first:]
        kept = []
        for start, end in pieces(samples, RATE, WINDOW_SECONDS):
            states = self.hidden_states(samples[start:end])
            # Both kinds of encoder give a frame every 20 ms, as `frame_levels` does.
            places = np.linspace(start // size, end // size - 1, states.shape[1]).round().astype(int)
            kept.append(states[:, speech[places]] if speech[places].any() else states[:, :1])
        return np.concatenate(kept, axis=1).mean(axis=1)

    @torch.inference_mode()
    def hidden_states(self, samples: np.ndarray) -> np.ndarray:
        """Indexed by layer, frame and unit."""
        inputs = self.extractor(samples, sampling_rate=RATE, padding=False, return_tensors="pt").to(device())
        if not self.is_whisper:
            return torch.cat(self.model(inputs.input_values, output_hidden_states=True).hidden_states).cpu().numpy()
        # Whisper's own `forward` insists on 30 s, most of which would be padding.
        encoder, gelu = self.model, torch.nn.functional.gelu
        state = gelu(encoder.conv2(gelu(encoder.conv1(inputs.input_features)))).permute(0, 2, 1)
        states = [state + encoder.embed_positions.weight[: state.shape[1]]]
        for layer in encoder.layers:
            states.append(layer(states[-1], None))
        states[-1] = encoder.layer_norm(states[-1])
        return torch.cat(states).cpu().numpy()


def speech_frames(samples: np.ndarray) -> np.ndarray:
    """Frames that are well above the background and not far below the loudest. There is always one."""
    levels = frame_levels(samples, RATE)
    floor, peak = max(np.percentile(levels, 5), SILENT_DB), levels.max()
    return levels >= max(peak - SPEECH_RANGE_DB, floor + (peak - floor) / 5)
