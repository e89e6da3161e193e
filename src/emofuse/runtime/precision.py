"""Multiplying in bfloat16, where the processor can and the result is that of float32."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch

from emofuse.runtime.hub import device
from emofuse.runtime.jobs import log_line

LEAST_AGREEMENT = 0.999  # as a correlation with the result in float32
BUZZ_RATE = 16_000


def has_bfloat16() -> bool:
    """In the hardware. Emulated, it is slower than float32."""
    if device() == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def use_bfloat16(model: Any, trial: Callable[[], Iterable[np.ndarray]]) -> None:
    """Change the model unless that changes what `trial` gives. Sums and norms stay in float32.

    The trial is on a fixed input, so that the choice does not depend on the corpus.
    """
    if not has_bfloat16():
        return
    exact, forward = list(trial()), model.forward
    products = [each for each in model.modules() if isinstance(each, torch.nn.Linear)]
    weights = [(parameter, parameter.data) for each in products for parameter in each.parameters()]
    for parameter, values in weights:
        parameter.data = values.to(torch.bfloat16)
    model.forward = torch.autocast(device(), torch.bfloat16)(forward)
    if not all(np.corrcoef(*pair)[0, 1] > LEAST_AGREEMENT for pair in zip(exact, trial(), strict=True)):
        log_line("This network does not agree with itself in bfloat16, and runs in float32.")
        model.forward = forward
        for parameter, values in weights:
            parameter.data = values


def buzz() -> np.ndarray:
    """A second of something like a voice, whose pitch glides."""
    time = np.arange(BUZZ_RATE) / BUZZ_RATE
    return ((120 * time + 60 * time**2) % 1 - 0.5) * np.sin(3 * np.pi * time) ** 2 / 5
