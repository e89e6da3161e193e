"""Reading audio as mono floats."""

from dataclasses import dataclass

import numpy as np
import soxr

from emofuse.audio_files import UnreadableError, open_audio

LOWEST_RATE = 8_000
WIDEBAND_RATE = 16_000
TELEPHONE_RATE = 6_800  # holds the telephone band, up to 3,400 Hz
LONGEST_UTTERANCE_SECONDS = 300
INTEGER_TYPES = (np.uint8, np.int8, np.int16, np.int32)


@dataclass(frozen=True)
class Clip:
    """Where one utterance is. Times are in seconds, and channels count from 1."""

    id: str
    path: str
    start: float | None = None
    end: float | None = None
    channel: int | None = None


def check_rate(rate: int) -> None:
    if rate < LOWEST_RATE:
        raise UnreadableError(f"is sampled at {rate} Hz, under the lowest rate of {LOWEST_RATE} Hz")


def read_clip(clip: Clip) -> tuple[np.ndarray, int]:
    """The samples and their rate. Only the clip's own stretch of the file is read."""
    with open_audio(clip.path) as file:
        blocks = file.blocks(*clip_frames(clip, file.rate, file.frames))
        mono = [block[:, clip.channel - 1] if clip.channel else block.mean(axis=1) for block in blocks]
        return np.concatenate([np.empty(0, np.float32), *mono]), file.rate


def clip_frames(clip: Clip, rate: int, frames: int) -> tuple[int, int]:
    stop = frames if clip.end is None else min(round(clip.end * rate), frames)
    return min(round((clip.start or 0) * rate), stop), stop


def as_pcm(samples: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    """16-bit samples at `new_rate`, which is what recognisers take."""
    if rate != new_rate:
        samples = soxr.resample(samples, rate, new_rate)
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)


def as_mono(samples: np.ndarray) -> np.ndarray:
    """One channel of floats with full scale at 1, from an array of any sample type and layout."""
    samples = np.asarray(samples)
    if samples.ndim not in (1, 2) or (samples.dtype.kind != "f" and samples.dtype not in INTEGER_TYPES):
        raise ValueError("Samples must be floats, int16, int32, int8 or uint8, in one or two dimensions.")
    if samples.dtype.kind != "f":
        limits = np.iinfo(samples.dtype)
        half = (limits.max - limits.min + 1) / 2
        samples = (samples - (limits.min + half)) / half
    if samples.ndim == 2:
        samples = samples.mean(axis=int(samples.shape[0] > samples.shape[1])) if samples.size else samples.ravel()
    if not np.isfinite(samples).all():
        raise ValueError("The samples hold NaN or infinity.")
    return samples.astype(np.float32, copy=False)
