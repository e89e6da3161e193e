"""Running a CTC network."""

from pathlib import Path
from typing import Any

import numpy as np
import soxr
import torch
from transformers import AutoFeatureExtractor, AutoModelForCTC

from emofuse.audio.levels import pieces
from emofuse.runtime.hub import device
from emofuse.runtime.precision import BUZZ_RATE, buzz, use_bfloat16

WINDOW_SECONDS, SHORTEST_SECONDS = 30, 0.1


class CtcModel:
    """Each utterance goes through alone, since padding would change what these networks hear."""

    def __init__(self, folder: Path, adapter: str | None) -> None:
        self.extractor = AutoFeatureExtractor.from_pretrained(folder)
        self.rate = self.extractor.sampling_rate
        options: dict[str, Any] = {"target_lang": adapter, "ignore_mismatched_sizes": True} if adapter else {}
        self.model = AutoModelForCTC.from_pretrained(folder, dtype=torch.float32, **options).to(device()).eval()
        self.frame_seconds = self.model.config.inputs_to_logits_ratio / self.rate
        use_bfloat16(self.model, lambda: [self.log_probabilities(buzz(), BUZZ_RATE).ravel()])

    def log_probabilities(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """Frame by token."""
        samples = soxr.resample(samples, rate, self.rate)
        samples = np.pad(samples, (0, max(round(SHORTEST_SECONDS * self.rate) - len(samples), 0)))
        return np.concatenate(
            [self._of(samples[start:end]) for start, end in pieces(samples, self.rate, WINDOW_SECONDS)]
        )

    @torch.inference_mode()
    def _of(self, samples: np.ndarray) -> np.ndarray:
        values = self.extractor(samples, sampling_rate=self.rate, return_tensors="pt").input_values.to(device())
        return self.model(values).logits[0].float().log_softmax(dim=1).cpu().numpy()
