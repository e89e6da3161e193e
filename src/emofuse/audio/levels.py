"""Finding speech in a recording, by its level alone."""

from collections.abc import Iterator

import numpy as np

FRAME_SECONDS = 0.02
SILENT_DB = -90.0  # under full scale, about the noise of 16-bit samples
FAINTEST_SPEECH_DB = -65
LEAST_SWING_DB = 8  # speech rises and falls; hum, hiss and tones do not
PAUSE_FRAMES = 25
MARGIN_FRAMES = 10
FLOOR_FRAMES = 500  # how far either way the background's level is looked for


def frame_levels(samples: np.ndarray, rate: int) -> np.ndarray:
    size = frame_size(rate)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    centred = frames - (frames @ np.full(size, 1 / size, frames.dtype))[:, None]
    return 10 * np.log10(np.einsum("ij,ij->i", centred, centred).astype(np.float64) / size + 10 ** (SILENT_DB / 10))


def frame_size(rate: int) -> int:
    return round(FRAME_SECONDS * rate)


def peak_and_swing(samples: np.ndarray, rate: int) -> tuple[float, float]:
    """The level of the loudest frames in dB under full scale, and how far the quietest are under that."""
    step = max(rate // 16_000, 1)  # every third sample has the same level
    levels = np.sort(frame_levels(samples[::step], rate // step))
    levels = levels[levels > SILENT_DB + 1]  # or the step from digital silence to hiss would count as a swing
    if len(levels) < 5:
        is_click = len(samples) >= 10 * frame_size(rate)
        return SILENT_DB if is_click else float(10 * np.log10(samples.var() + 10 ** (SILENT_DB / 10))), 0.0
    # The third frame from each end, so that a click or a fade does not count.
    return float(levels[-3]), float(levels[-3] - levels[2])


def has_speech(samples: np.ndarray, rate: int) -> bool:
    peak, swing = peak_and_swing(samples, rate) if len(samples) else (SILENT_DB, 0)
    return peak > FAINTEST_SPEECH_DB and swing > LEAST_SWING_DB


def find_turns(levels: np.ndarray, longest: int) -> Iterator[tuple[int, int]]:
    """The frames of each stretch of speech between pauses, cut further if it is over `longest` frames."""
    blocks = range(0, len(levels), FLOOR_FRAMES)
    around = [levels[max(start - FLOOR_FRAMES, 0) : start + 2 * FLOOR_FRAMES] for start in blocks]
    thresholds = [max(np.percentile(near, 5) + LEAST_SWING_DB, near.max() - 45, FAINTEST_SPEECH_DB) for near in around]
    loud = np.flatnonzero(levels > np.repeat(thresholds, FLOOR_FRAMES)[: len(levels)])
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > PAUSE_FRAMES) + 1) if len(loud) else ():
        yield from _cut(levels, max(run[0] - MARGIN_FRAMES, 0), min(run[-1] + 1 + MARGIN_FRAMES, len(levels)), longest)


def pieces(samples: np.ndarray, rate: int, longest_seconds: float) -> list[tuple[int, int]]:
    """All of the samples, in stretches of at most `longest_seconds`."""
    levels, size = frame_levels(samples, rate), frame_size(rate)
    starts = [start * size for start, _ in _cut(levels, 0, len(levels), int(longest_seconds / FRAME_SECONDS) - 1)]
    return list(zip(starts, [*starts[1:], len(samples)], strict=True))


def _cut(levels: np.ndarray, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Each cut falls on the quietest frame that leaves neither side very short."""
    while end - start > longest:
        first, last = start + longest // 2, min(start + longest, end - longest // 4)
        cut = first + int(np.argmin(levels[first:last]))
        yield int(start), cut
        start = cut
    yield int(start), int(end)
