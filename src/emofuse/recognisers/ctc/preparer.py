"""A CTC network's output, as the frames that Kaldi searches."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Preparer
from emofuse.recognisers.ctc.tokens import Alphabet
from emofuse.recognisers.kaldi.data import utterance_key
from emofuse.recognisers.kaldi.lattices import write_archive
from emofuse.runtime.hub import folder_of
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload, network_needs

if TYPE_CHECKING:
    from emofuse.recognisers.ctc.network import CtcModel

NEVER = -1000  # as a log probability


@dataclass(frozen=True)
class CtcNetwork(Preparer):
    kind = "ctc"

    model: ModelFolder
    adapter: str | None

    def needs(self, workload: Workload) -> Needs:
        return network_needs(self.model.megabytes, 0.02 * workload.hours)

    def load(self) -> None:
        self._loaded  # noqa: B018

    def prepare(self, utterances: Iterable[Utterance], prepared: Path) -> None:
        (network, alphabet), ids = self._loaded, list[str]()
        with TemporaryFile(dir=prepared.parent) as archive:
            for number, each in enumerate(utterances):
                frames = searched_frames(network.log_probabilities(each.samples, each.rate), alphabet)
                sizes = struct.pack("<bibi", 4, len(frames), 4, frames.shape[1])
                archive.write(f"{utterance_key(number)} \0BFM ".encode() + sizes + frames.astype("<f4").tobytes())
                ids.append(each.clip.id)
            archive.seek(0)
            write_archive(prepared, archive, ids, network.frame_seconds, first_frame=-network.frame_seconds)

    @cached_property
    def _loaded(self) -> tuple["CtcModel", Alphabet]:
        folder = folder_of(self.model, adapter_files(self.adapter))  # first, since it explains a missing extra
        from emofuse.recognisers.ctc.network import CtcModel

        return CtcModel(folder, self.adapter), Alphabet.read(folder, self.adapter)


def adapter_files(adapter: str | None) -> list[str]:
    return [f"adapter.{adapter}.safetensors"] if adapter else []


def searched_frames(log_probabilities: np.ndarray, alphabet: Alphabet) -> np.ndarray:
    """With a last column for "blank or delimiter", and a delimiter as a first frame, since pauses start with one."""
    gaps = [alphabet.columns[token] for token in (alphabet.blank, alphabet.delimiter) if token]
    opening = np.full(alphabet.width, NEVER, np.float32)
    opening[gaps[-1]] = 0
    frames = np.vstack([opening, log_probabilities[:, : alphabet.width]])
    return np.column_stack([frames, np.logaddexp.reduce(frames[:, gaps], axis=1)])
