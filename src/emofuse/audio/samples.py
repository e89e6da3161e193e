"""Arrays of samples: floats with full scale at 1."""

import numpy as np
import soxr

from emofuse.audio.channels import mix_down

LOWEST_RATE = 8_000
LONGEST_UTTERANCE_SECONDS = 300
LOUDEST_FLOAT = 16  # 24 dB over full scale
INTEGER_TYPES = (np.uint8, np.int8, np.int16, np.int32)


def as_floats(samples: np.ndarray) -> np.ndarray:
    floats = samples.astype(np.float32, copy=False)
    if samples.dtype.kind != "f":
        half = 2 ** (8 * samples.itemsize - 1)
        if samples.dtype.kind == "u":
            floats -= half
        floats *= 1 / half
    return floats


def at_full_scale(samples: np.ndarray) -> np.ndarray:
    """Programs often convert 16-bit or 32-bit integers to floats without scaling them."""
    peak = np.abs(samples).max(initial=0)
    return samples if peak <= LOUDEST_FLOAT else samples / np.float32(2**15 if peak <= 2**15 * LOUDEST_FLOAT else 2**31)


def as_mono(samples: np.ndarray) -> np.ndarray:
    """One channel of floats, from an array of any sample type and layout."""
    samples = np.asarray(samples)
    if samples.ndim not in (1, 2) or (samples.dtype.kind != "f" and samples.dtype not in INTEGER_TYPES):
        raise ValueError("Samples must be floats, int16, int32, int8 or uint8, in one or two dimensions.")
    samples = as_floats(samples)
    if not np.isfinite(samples).all():
        raise ValueError("The samples hold NaN or infinity.")
    if samples.ndim == 1 or not samples.size:
        return samples.ravel()
    return mix_down(samples.T if samples.shape[0] > samples.shape[1] else samples)


def as_pcm(samples: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    """16-bit samples at `new_rate`, which is what recognisers take."""
    if rate != new_rate:
        samples = soxr.resample(samples, rate, new_rate)
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
