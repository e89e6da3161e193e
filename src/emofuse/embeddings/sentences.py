"""A pretrained text encoder, pooled to one vector for each sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from emofuse.jobs import progress
from emofuse.neural import device

BATCH = 64
MOST_TOKENS = 256


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(device()).eval()

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The mean of the last layer. Sentences share a batch only with those of their length, so none is padded."""
        tokens = self.tokenizer(list(texts), truncation=True, max_length=MOST_TOKENS).input_ids
        by_length: dict[int, list[int]] = {}
        for row, sentence in enumerate(tokens):
            by_length.setdefault(len(sentence), []).append(row)
        batches = [rows[start : start + BATCH] for rows in by_length.values() for start in range(0, len(rows), BATCH)]
        vectors = np.empty((len(texts), self.model.config.hidden_size), np.float32)
        for rows in progress(batches, "batches"):
            states = self.model(torch.tensor([tokens[row] for row in rows], device=device())).last_hidden_state
            vectors[rows] = states.mean(dim=1).cpu().numpy()
        return vectors
