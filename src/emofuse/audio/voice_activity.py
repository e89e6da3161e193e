"""Where the speech is, by Silero's voice activity detector (version 6.3, in `silero/` with its licence)."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 16_000
FRAME, CONTEXT = 512, 64  # samples
FRAMES_AT_ONCE = 2_000
GLIMPSE = 18 * FRAME
LEAD_IN = 4 * FRAME  # of silence, without which it misses one telephone utterance in twenty
# Speech starts where the detector is sure of it, and goes on both ways while it is likely.
SURE, LIKELY = 0.7, 0.2
FEWEST_SURE_FRAMES = 4  # a knock or a note can pass for speech for two or three


class VoiceActivityDetector:
    """One pass over a recording at RATE, in blocks of any length. Its level should be that of ordinary speech."""

    def __init__(self) -> None:
        self._state = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._waiting = np.zeros(CONTEXT, np.float32)

    def probabilities(self, samples: np.ndarray) -> np.ndarray:
        """Of speech, in each frame that these samples complete."""
        samples, found = np.concatenate([self._waiting, samples], dtype=np.float32), [np.empty(0, np.float32)]
        count = (len(samples) - CONTEXT) // FRAME
        self._waiting = samples[count * FRAME :]
        for first in range(0, count, FRAMES_AT_ONCE):
            frames = sliding_window_view(samples, CONTEXT + FRAME)[::FRAME][first : first + FRAMES_AT_ONCE]
            inputs = self._state | {"input": np.ascontiguousarray(frames)}
            chances, self._state["h"], self._state["c"] = _network().run(["speech_probs", "hn", "cn"], inputs)
            found.append(chances.ravel())
        return np.concatenate(found)


def speech_runs(probabilities: np.ndarray) -> np.ndarray:
    """A row for each stretch of speech: its first frame, and one past its last."""
    runs = np.flatnonzero(np.diff(probabilities > LIKELY, prepend=False, append=False)).reshape(-1, 2)
    sure = np.concatenate([[0], np.cumsum(probabilities > SURE)])
    return runs[sure[runs[:, 1]] - sure[runs[:, 0]] >= FEWEST_SURE_FRAMES]


def first_and_last_speech(samples: np.ndarray) -> tuple[int, int] | None:
    """The samples at which speech begins and ends. Only as much is heard from each end as it takes to find them."""
    samples = np.pad(samples, (LEAD_IN, -len(samples) % FRAME + FRAME))
    detector, heard = VoiceActivityDetector(), np.empty(0)
    while not len(runs := speech_runs(heard)):
        if (done := FRAME * len(heard)) == len(samples):
            return None
        heard = np.append(heard, detector.probabilities(samples[done : 2 * done + GLIMPSE]))
    start, length = FRAME * int(runs[0, 0]) - LEAD_IN, GLIMPSE
    while (skipped := len(samples) - length - LEAD_IN) > FRAME * len(heard):
        if len(runs := speech_runs(VoiceActivityDetector().probabilities(np.pad(samples[-length:], (LEAD_IN, 0))))):
            return start, skipped + FRAME * int(runs[-1, 1]) - LEAD_IN
        length *= 2
    heard = np.append(heard, detector.probabilities(samples[FRAME * len(heard) :]))
    return start, FRAME * int(speech_runs(heard)[-1, 1]) - LEAD_IN


@cache
def _network() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3  # errors only
    model = Path(__file__).parent / "silero/silero_vad_16k_sequence.onnx"
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
