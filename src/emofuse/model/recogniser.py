"""The recogniser of a saved model."""

import json
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from emofuse.locations import PROJECT, scratch_folder
from emofuse.model.pretrained import checked, pretrained_folder
from emofuse.recognition.hypotheses import Hypothesis
from emofuse.recognition.shard_decoding import Decoder


class SavedRecogniser:
    """Each kind's libraries are loaded only when it is first used."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.stored = stored
        # A GMM adapts to a speaker, so it wants all of their utterances at once.
        self.adapts = stored["kind"] == "gmm"

    def decode(self, recordings: Sequence[tuple[np.ndarray, int]]) -> list[Hypothesis]:
        """The recordings are of one speaker."""
        return (
            self._decode_adapted(recordings)
            if self.adapts
            else [self._decoder.decode("", *each) for each in recordings]
        )

    @cached_property
    def _decoder(self) -> Decoder:
        reference = self.stored["model"]
        if self.stored["kind"] == "whisper":
            folder = pretrained_folder(reference)
            from emofuse.recognition.whisper import WhisperDecoder

            return WhisperDecoder(folder, self.stored["language"])
        from emofuse.recognition.stock_models import stock_model
        from emofuse.recognition.vosk_decoding import vosk_decoder

        carried = reference.get("carried")
        folder = (
            Path(carried)
            if carried
            else checked(stock_model({"vosk": reference["stock"]}, reference["catalogue"]), reference)
        )
        with vosk_decoder(folder, self.stored["beam"], scratch_folder()) as decoder:
            return decoder  # Vosk has read every file by now

    def _decode_adapted(self, recordings: Sequence[tuple[np.ndarray, int]]) -> list[Hypothesis]:
        from emofuse.recognition.gmm_decoding import decode_to_lattices, words_of_lattices
        from emofuse.recognition.kaldi.install import install_kaldi

        model, on_path = Path(self.stored["model"]["carried"]), shutil.which("gmm-latgen-faster")
        programs = Path(on_path).parent if on_path else install_kaldi(PROJECT / "envs/kaldi.yaml")
        with TemporaryDirectory(dir=scratch_folder()) as scratch:
            lattices, ids = Path(scratch) / "lattices.ark", [""] * len(recordings)
            steps = json.loads((model / "gmm.json").read_bytes())["adaptation"]
            decode_to_lattices(model, recordings, ids, steps, self.stored["beam"], programs, lattices)
            return words_of_lattices(
                model, lattices, ids, **self.stored["weights"], programs=programs, scratch=Path(scratch) / "words"
            )
