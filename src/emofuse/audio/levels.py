"""How loud a recording is, from moment to moment."""

from collections.abc import Iterator

import numpy as np

FRAME_SECONDS = 0.02
SILENT_DB = -90.0  # under full scale, about the noise of 16-bit samples
FAINTEST_SPEECH_DB = -65
LEAST_SWING_DB = 8  # speech rises and falls; hum, hiss and tones do not
ACTIVE_RANGE_DB = 20
SUSTAINED_SECONDS, BRIEF_PEAK_DB = 0.15, 6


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


def envelope(samples: np.ndarray, rate: int) -> np.ndarray:
    """The power in the frame around each sample, which does not depend on where the samples begin.

    What is loud for only a moment, as a knock is, counts for little more than the loudest of the rest.
    """
    size = frame_size(rate)
    sums = np.zeros(len(samples) + size)
    np.square(samples - (samples.mean() if len(samples) else 0), out=sums[size // 2 + 1 :][: len(samples)])
    np.cumsum(sums, out=sums)
    power, sustained = (sums[size:] - sums[:-size]) / size, round(SUSTAINED_SECONDS * rate)
    if len(power) > 2 * sustained and (held := np.partition(power, -sustained)[-sustained]):
        np.minimum(power, held * 10 ** (BRIEF_PEAK_DB / 10), out=power)
    return power


def active_level(samples: np.ndarray, rate: int) -> float:
    return level_of(envelope(samples, rate))


def level_of(power: np.ndarray) -> float:
    """In dB under full scale, of the moments of an envelope that are near the loud ones. Pauses do not count."""
    if not power.any():
        return SILENT_DB
    typical = power @ power / power.sum()  # weighted by itself, so that no amount of silence moves it
    return float(10 * np.log10(power[power >= typical * 10 ** (-ACTIVE_RANGE_DB / 10)].mean()))


def has_speech(samples: np.ndarray, rate: int) -> bool:
    peak, swing = peak_and_swing(samples, rate) if len(samples) else (SILENT_DB, 0)
    return peak > FAINTEST_SPEECH_DB and swing > LEAST_SWING_DB


def pieces(samples: np.ndarray, rate: int, longest_seconds: float) -> list[tuple[int, int]]:
    """All of the samples, in stretches of at most `longest_seconds`."""
    levels, size = frame_levels(samples, rate), frame_size(rate)
    starts = [start * size for start, _ in cut_up(levels, 0, len(levels), int(longest_seconds / FRAME_SECONDS) - 1)]
    return list(zip(starts, [*starts[1:], len(samples)], strict=True))


def cut_up(levels: np.ndarray, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Each cut falls on the quietest frame that leaves neither side very short."""
    while end - start > longest:
        first, last = start + longest // 2, min(start + longest, end - longest // 4)
        cut = first + int(np.argmin(levels[first:last]))
        yield int(start), cut
        start = cut
    yield int(start), int(end)
