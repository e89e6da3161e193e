"""A pretrained text encoder, pooled to one vector for each sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

from emofuse.runtime.hub import device
from emofuse.runtime.jobs import progress
from emofuse.runtime.precision import use_bfloat16

BATCH = 64
MOST_TOKENS = 256
TRIALS = ("no", "i told you twice to leave that alone", "thank you that works for me")


class SentenceEncoder:
    """`pooling` is `own`, for what the model states, or `mean`. With no `prefix`, the model's own prompt is used."""

    def __init__(self, folder: Path, pooling: str = "own", prefix: str | None = None, exact: bool = False) -> None:
        precision = {"dtype": torch.float32}
        if pooling == "own":
            self.model = SentenceTransformer(str(folder), device=device(), model_kwargs=precision)
        else:
            layers = Transformer(str(folder), model_kwargs=precision, max_seq_length=MOST_TOKENS)
            self.model = SentenceTransformer(
                modules=[layers, Pooling(layers.get_embedding_dimension())], device=device()
            )
        self.model.max_seq_length = min(self.model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        prompts = {name.lower(): prompt for name, prompt in self.model.prompts.items()}
        stated = prompts.get("classification") or prompts.get((self.model.default_prompt_name or "").lower()) or ""
        self.prefix = stated if prefix is None else prefix
        if not exact:
            use_bfloat16(self.model[0].auto_model, lambda: self.embed(TRIALS))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Sentences share a batch only with those of their length, so none is padded."""
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(self.model.tokenizer([self.prefix + text for text in texts]).input_ids):
            by_length.setdefault(len(tokens), []).append(row)
        vectors = np.empty((len(texts), self.model.get_embedding_dimension() or 0), np.float32)
        for rows in progress(list(by_length.values()), "sentence lengths"):
            batch = [texts[row] for row in rows]
            vectors[rows] = self.model.encode(batch, prompt=self.prefix, batch_size=BATCH, show_progress_bar=False)
        return vectors
