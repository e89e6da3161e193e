"""Pretrained speech encoders, pooled to one vector for each layer."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soxr
import torch
from torch.nn.functional import gelu, scaled_dot_product_attention
from transformers import AutoConfig, AutoFeatureExtractor, AutoModel, WhisperModel

from emofuse.audio.band import TELEPHONE_RATE
from emofuse.audio.levels import SILENT_DB, frame_levels, frame_size, pieces
from emofuse.runtime.hub import device, has_bfloat16
from emofuse.runtime.jobs import log_line

RATE = 16_000
WINDOW_SECONDS = 30
PACKED_SECONDS = 15  # more no longer fits the processor's cache
SHORTEST_SAMPLES = RATE // 10
SPEECH_RANGE_DB = 35  # frames further below the loudest are pauses
MARGIN_FRAMES = 10
BAND_RATES = {"wide": RATE, "telephone": TELEPHONE_RATE}
LEAST_AGREEMENT = 0.999  # the correlation of each layer's mean with that in float32

Piece = tuple[np.ndarray, np.ndarray]  # samples that fit the encoder's window, and which of their frames are speech


class SpeechEncoder:
    """Nothing is padded, and attention stays within each utterance, so none depends on another."""

    def __init__(self, folder: Path, band: str, exact: bool = False) -> None:
        """Unless it is `exact`, it multiplies in bfloat16 where the processor can and the result is the same."""
        self.band_rate, self.precision = BAND_RATES[band], torch.float32
        self.extractor = AutoFeatureExtractor.from_pretrained(folder)
        self.is_whisper = AutoConfig.from_pretrained(folder).model_type == "whisper"
        self.model = self._loaded(folder)
        if not exact and has_bfloat16() and not self._agrees_in_bfloat16():
            log_line("This encoder does not agree with itself in bfloat16, and runs in float32.")
            self.model, self.precision = self._loaded(folder), torch.float32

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
    def hidden_states(self, windows: Sequence[np.ndarray]) -> Iterator[torch.Tensor]:
        """Each layer's output, with the windows' frames end to end."""
        inputs = [
            self.extractor(each, sampling_rate=RATE, padding=False, return_tensors="pt").to(device())
            for each in windows
        ]
        if self.is_whisper:
            yield from self._whisper_states([each.input_features for each in inputs])
            return
        with torch.autocast(device(), torch.bfloat16, enabled=self.precision == torch.bfloat16):
            states = [self.model(each.input_values, output_hidden_states=True).hidden_states for each in inputs]
        for layer in zip(*states, strict=True):
            yield torch.cat(layer, dim=1)[0].float()

    def _frames(self, samples: np.ndarray) -> int:
        if self.is_whisper:
            return (len(samples) // self.extractor.hop_length + 1) // 2
        return int(self.model._get_feat_extract_output_lengths(len(samples)))

    def _loaded(self, folder: Path) -> Any:
        model = (WhisperModel if self.is_whisper else AutoModel).from_pretrained(folder, dtype=torch.float32)
        return (model.encoder if self.is_whisper else model).to(device()).eval()

    def _agrees_in_bfloat16(self) -> bool:
        """Tried on a gliding buzz, so that the choice does not depend on the corpus."""
        time = np.arange(RATE) / RATE
        buzz = ((120 * time + 60 * time**2) % 1 - 0.5) * np.sin(3 * np.pi * time) ** 2 / 5
        exact = self.embed(buzz, RATE)
        self.precision = torch.bfloat16
        for module in self.model.modules() if self.is_whisper else ():
            if isinstance(module, torch.nn.Linear | torch.nn.Conv1d):
                module.to(self.precision)
        return all(
            np.corrcoef(*pair)[0, 1] > LEAST_AGREEMENT for pair in zip(exact, self.embed(buzz, RATE), strict=True)
        )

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

    def _whisper_states(self, spectrograms: list[torch.Tensor]) -> Iterator[torch.Tensor]:
        """Whisper's own `forward` insists on 30 s, most of which would be padding. Sums and norms stay in float32."""
        encoder, low = self.model, self.precision
        convolved = [_convolved(encoder.conv2, _convolved(encoder.conv1, each[0].T.to(low))) for each in spectrograms]
        lengths = [len(each) for each in convolved]
        state = torch.cat([each + encoder.embed_positions.weight[: len(each)] for each in convolved])
        for layer in encoder.layers:
            yield state
            state = state + _attended(layer.self_attn, layer.self_attn_layer_norm(state).to(low), lengths)
            state = state + layer.fc2(gelu(layer.fc1(layer.final_layer_norm(state).to(low))))
        yield encoder.layer_norm(state)


def _convolved(convolution: Any, frames: torch.Tensor) -> torch.Tensor:
    """As a matrix product, since PyTorch prepares a convolution anew for each length."""
    windows = torch.nn.functional.pad(frames, (0, 0, 1, 1)).unfold(0, 3, convolution.stride[0]).flatten(1)
    return gelu(torch.nn.functional.linear(windows, convolution.weight.flatten(1), convolution.bias))


def _attended(attention: Any, state: torch.Tensor, lengths: list[int]) -> torch.Tensor:
    by_head = (
        projection(state).unflatten(1, (attention.num_heads, -1)).transpose(0, 1)[None].split(lengths, dim=2)
        for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
    )
    mixed = [scaled_dot_product_attention(*own)[0].transpose(0, 1).flatten(1) for own in zip(*by_head, strict=True)]
    return attention.out_proj(torch.cat(mixed))


def speech_frames(samples: np.ndarray) -> np.ndarray:
    """Frames that are well above the background and not far below the loudest. There is always one."""
    levels = frame_levels(samples, RATE)
    floor, peak = max(np.percentile(levels, 5), SILENT_DB), levels.max()
    return levels >= max(peak - SPEECH_RANGE_DB, floor + (peak - floor) / 5)
