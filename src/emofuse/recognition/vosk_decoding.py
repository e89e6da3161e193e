"""Decoding utterances with Vosk."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import vosk

from emofuse.audio import Clip, read_pcm
from emofuse.errors import InputError
from emofuse.recognition.hypotheses import Hypothesis
from emofuse.recognition.vosk_folder import check_model, frame_seconds, model_at_beam, sample_rate

VOSK_FRAME_SECONDS = 0.03  # what Vosk assumes, whatever the model uses


class VoskDecoder:
    """One recogniser for many utterances: a new one would expand the decoding graph all over again."""

    def __init__(self, folder: Path) -> None:
        self.rate = sample_rate(folder)
        self._time_scale = frame_seconds(folder) / VOSK_FRAME_SECONDS
        self._recogniser = vosk.KaldiRecognizer(vosk.Model(str(folder)), self.rate)
        self._recogniser.SetWords(True)
        self._samples_heard = 0

    def decode(self, clip: Clip) -> Hypothesis:
        return self.decode_samples(clip.id, read_pcm(clip, self.rate))

    def decode_samples(self, name: str, samples: np.ndarray) -> Hypothesis:
        hypothesis = Hypothesis(name)
        # Given whole, an utterance is never cut at a pause, and so the words before one cannot be lost.
        self._recogniser.AcceptWaveform(samples.tobytes())
        # Vosk's clock runs on from one utterance to the next.
        clock = self._samples_heard / self.rate
        for word in json.loads(self._recogniser.FinalResult()).get("result", []):
            start, end = (max(word[edge] - clock, 0) * self._time_scale for edge in ("start", "end"))
            hypothesis.add(word["word"], word["conf"], start, end)
        self._samples_heard += len(samples)
        return hypothesis


@contextmanager
def vosk_decoder(folder: Path, beam: float, scratch: Path) -> Iterator[VoskDecoder]:
    check_model(folder)
    vosk.SetLogLevel(-1)
    with model_at_beam(folder, beam, scratch) as view:
        try:
            decoder = VoskDecoder(view)
        except Exception as error:  # Vosk raises nothing narrower, and gives the cause on the error stream
            raise InputError(
                f"{folder}: Vosk cannot load this model. It may be damaged; the job's log has Kaldi's words."
            ) from error
        yield decoder
