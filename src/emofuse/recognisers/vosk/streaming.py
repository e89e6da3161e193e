"""Decoding utterances with Vosk."""

import json
from pathlib import Path

import numpy as np
import vosk

from emofuse.audio.samples import as_pcm
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.vosk.folder import check_model, frame_seconds, model_at_beam, sample_rate
from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import error_place
from emofuse.runtime.locations import scratch_folder

VOSK_FRAME_SECONDS = 0.03  # what Vosk assumes, whatever the model uses
STEP_SECONDS = 0.25  # as in Vosk's examples; pauses are looked for after each step
# After 20,000 frames Vosk starts a new round without saying so. Starting one sooner keeps its clock known.
LONGEST_ROUND_SECONDS = 150


class StreamingRecogniser:
    """One recogniser for many utterances: a new one would expand the decoding graph all over again."""

    def __init__(self, folder: Path) -> None:
        self.rate = sample_rate(folder)
        self._time_scale = frame_seconds(folder) / VOSK_FRAME_SECONDS
        self._recogniser = vosk.KaldiRecognizer(vosk.Model(str(folder)), self.rate)
        self._recogniser.SetWords(True)
        self._samples_heard = 0

    def decode(self, name: str, samples: np.ndarray, rate: int) -> Hypothesis:
        hypothesis, pcm = Hypothesis(name), as_pcm(samples, rate, self.rate)
        step, round_start = round(STEP_SECONDS * self.rate), 0
        for start in range(0, len(pcm), step):
            if self._recogniser.AcceptWaveform(pcm[start : start + step].tobytes()):  # at a pause
                self._collect(self._recogniser.Result(), hypothesis, round_start)
                if start + step - round_start > LONGEST_ROUND_SECONDS * self.rate:
                    self._restart()
                    round_start = start + step
        self._collect(self._recogniser.FinalResult(), hypothesis, round_start)
        self._restart()
        self._samples_heard += len(pcm)
        return hypothesis

    def _collect(self, result: str, hypothesis: Hypothesis, round_start: int) -> None:
        """Vosk's clock runs on from one utterance to the next, and within a round it counts 30 ms frames."""
        clock = (self._samples_heard + round_start) / self.rate
        for word in json.loads(result).get("result", []):
            times = (
                round_start / self.rate + max(word[edge] - clock, 0) * self._time_scale for edge in ("start", "end")
            )
            hypothesis.add(word["word"], word["conf"], *times)

    def _restart(self) -> None:
        """Drop all state. Right after a pause `FinalResult` alone does not, and the next file would inherit it."""
        self._recogniser.AcceptWaveform(b"")
        self._recogniser.FinalResult()


def load_recogniser(folder: Path, beam: float) -> StreamingRecogniser:
    check_model(folder)
    vosk.SetLogLevel(-2)  # errors only
    with model_at_beam(folder, beam, scratch_folder()) as view:
        try:
            return StreamingRecogniser(view)  # Vosk reads every file at once
        except Exception as error:  # Vosk raises nothing narrower, and gives the cause on the error stream
            raise InputError(
                f"{folder}: Vosk cannot load this model, which may be damaged. Kaldi's error is {error_place()}."
            ) from error
