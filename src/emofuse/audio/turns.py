"""Splitting a long recording into turns, where the voice activity detector hears speech."""

from collections.abc import Iterator

import numpy as np
import soxr

from emofuse.audio.levels import SILENT_DB, cut_up
from emofuse.audio.voice_activity import FRAME, RATE, VoiceActivityDetector, speech_runs

FRAME_SECONDS = FRAME / RATE
PAUSE_FRAMES, MARGIN_FRAMES = 12, 6  # the detector holds on for a few frames, so a pause of half a second ends a turn
LONGEST_TURN_FRAMES = int(15 / FRAME_SECONDS)
PEAK_DB, RELEASE_DB = -18, 0.1  # the gain control's aim, and how much more gain it may give from frame to frame


class TurnFinder:
    """Of the recording, it holds only one number for each frame."""

    def __init__(self, rate: int) -> None:
        self._resampler, self._detector = soxr.ResampleStream(rate, RATE, 1), VoiceActivityDetector()
        self._waiting, self._peak_db, self._heard = np.empty(0, np.float32), SILENT_DB, [np.empty(0, np.float32)]

    def hear(self, samples: np.ndarray) -> None:
        samples = np.concatenate([self._waiting, self._resampler.resample_chunk(np.ascontiguousarray(samples))])
        whole, self._waiting = np.split(samples, [len(samples) // FRAME * FRAME])
        if len(frames := whole.reshape(-1, FRAME)):
            levels, fall = (
                10 * np.log10(frames.var(axis=1) + 10 ** (SILENT_DB / 10)),
                RELEASE_DB * np.arange(1, len(frames) + 1),
            )
            peaks = np.maximum(np.maximum.accumulate(levels + fall), self._peak_db) - fall
            self._peak_db = peaks[-1]
            self._heard.append(self._detector.probabilities((frames * 10 ** ((PEAK_DB - peaks[:, None]) / 20)).ravel()))

    def turns(self) -> Iterator[tuple[float, float]]:
        """Each one's start and end, in seconds."""
        chances = np.concatenate(self._heard)
        runs = speech_runs(chances)
        for turn in np.split(runs, np.flatnonzero(runs[1:, 0] - runs[:-1, 1] >= PAUSE_FRAMES) + 1) if len(runs) else ():
            first, stop = max(turn[0, 0] - MARGIN_FRAMES, 0), min(turn[-1, 1] + MARGIN_FRAMES // 2, len(chances))
            for start, end in cut_up(chances, first, stop, LONGEST_TURN_FRAMES):
                yield start * FRAME_SECONDS, end * FRAME_SECONDS
