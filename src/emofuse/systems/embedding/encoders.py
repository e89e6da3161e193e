"""Pretrained speech encoders, pooled to one vector for each layer."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soxr
import torch
from transformers import AutoConfig, AutoFeatureExtractor, AutoModel

from emofuse.audio.band import TELEPHONE_RATE
from emofuse.audio.levels import SILENT_DB, frame_levels, frame_size, pieces
from emofuse.runtime.hub import device
from emofuse.runtime.precision import BUZZ_RATE, buzz, use_bfloat16
from emofuse.systems.embedding.packed_whisper import PackedWhisper

RATE = 16_000
WINDOW_SECONDS = 30
PACKED_SECONDS = 15  # more no longer fits the processor's cache
SHORTEST_SAMPLES = RATE // 10
SPEECH_RANGE_DB = 35  # frames further below the loudest are pauses
MARGIN_FRAMES = 10
BAND_RATES = {"wide": RATE, "telephone": TELEPHONE_RATE}

Piece = tuple[np.ndarray, np.ndarray]  # samples that fit the encoder's window, and which of their frames are speech


class SpeechEncoder:
    """Nothing is padded, and attention stays within each utterance, so none depends on another."""

    def __init__(self, folder: Path, band: str, exact: bool = False, last_layer: int | None = None) -> None:
        """Unless it is `exact`, it may multiply in bfloat16. No layer after `last_layer` is computed."""
        self.band_rate, self.last_layer = BAND_RATES[band], None
        self.extractor = AutoFeatureExtractor.from_pretrained(folder)
        self.is_whisper = AutoConfig.from_pretrained(folder).model_type == "whisper"
        model = AutoModel.from_pretrained(folder, dtype=torch.float32)
        self.model: Any = (PackedWhisper(model.encoder) if self.is_whisper else model).to(device()).eval()
        if not exact:
            use_bfloat16(self.model, lambda: self.embed(buzz(), BUZZ_RATE))
        if last_layer is not None:
            # The output of the last layer that is kept gets the final norm, so some encoders need one more.
            del self.model.encoder.layers[last_layer if self.is_whisper else last_layer + 1 :]
            self.last_layer = last_layer

    def embed(self, samples: np.ndarray, rate: int) -> np.ndarray:
        return next(self.embed_all([(samples, rate)]))

    def embed_all(self, recordings: Iterable[tuple[np.ndarray, int]]) -> Iterator[np.ndarray]:
        """For each, a row for each layer, which is its mean over the speech frames."""
        pack: list[list[Piece]] = []
        for samples, rate in recordings:
            pack.append(self._pieces(samples, rate))
            if sum(len(piece) for own in pack for piece, _ in own) >= PACKED_SECONDS * RATE:
                yield from self._pooled(pack)
                pack = []
        yield from self._pooled(pack) if pack else ()

    @torch.inference_mode()
    def hidden_states(self, windows: Sequence[np.ndarray]) -> list[torch.Tensor]:
        """Each layer's output, with the windows' frames end to end."""
        inputs = [
            self.extractor(each, sampling_rate=RATE, padding=False, return_tensors="pt").to(device())
            for each in windows
        ]
        if self.is_whisper:
            return self.model([each.input_features[0] for each in inputs])
        states = [self.model(each.input_values, output_hidden_states=True).hidden_states for each in inputs]
        layers = [torch.cat(layer, dim=1)[0].float() for layer in zip(*states, strict=True)]
        return layers if self.last_layer is None else layers[: self.last_layer + 1]

    def _frames(self, samples: np.ndarray) -> int:
        if self.is_whisper:
            return (len(samples) // self.extractor.hop_length + 1) // 2
        return int(self.model._get_feat_extract_output_lengths(len(samples)))

    def _pieces(self, samples: np.ndarray, rate: int) -> list[Piece]:
        samples = soxr.resample(soxr.resample(samples, rate, self.band_rate), self.band_rate, RATE)
        samples = np.pad(samples, (0, max(SHORTEST_SAMPLES - len(samples), 0))).astype(np.float32)
        speech = speech_frames(samples)
        first, last = np.flatnonzero(speech)[[0, -1]]
        first, size = max(first - MARGIN_FRAMES, 0), frame_size(RATE)
        samples, speech, found = samples[first * size : (last + 1 + MARGIN_FRAMES) * size], speech[first:], []
        for start, end in pieces(samples, RATE, WINDOW_SECONDS):
            # Both kinds of encoder give a frame every 20 ms, as `frame_levels` does.
            places = np.linspace(start // size, end // size - 1, self._frames(samples[start:end])).round().astype(int)
            found.append((samples[start:end], speech[places] if speech[places].any() else np.arange(len(places)) == 0))
        return found

    def _pooled(self, pack: list[list[Piece]]) -> np.ndarray:
        masks = [np.concatenate([speech for _, speech in own]) for own in pack]
        means = torch.block_diag(*(torch.tensor(mask / mask.sum(), dtype=torch.float32) for mask in masks)).to(device())
        states = self.hidden_states([piece for own in pack for piece, _ in own])
        return torch.stack([means @ state for state in states], dim=1).cpu().numpy()


def speech_frames(samples: np.ndarray) -> np.ndarray:
    """Frames that are well above the background and not far below the loudest. There is always one."""
    levels = frame_levels(samples, RATE)
    floor, peak = max(np.percentile(levels, 5), SILENT_DB), levels.max()
    return levels >= max(peak - SPEECH_RANGE_DB, floor + (peak - floor) / 5)
