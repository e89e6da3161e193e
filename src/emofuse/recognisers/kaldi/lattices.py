"""What the decoders that search with Kaldi share: prepared frames to lattices, and those to words.

A file of either is a line of JSON, which has the ids, and then a Kaldi archive.
"""

import json
import shutil
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, ClassVar

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Decoder, Preparer
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.kaldi.data import utterance_key
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir, kaldi_workdir
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.locations import scratch_folder

ARCHIVE = "'ark:tail -n +2 given |'"


@dataclass(frozen=True)
class LatticeDecoder(Decoder):
    transition_model: ClassVar[str]

    model: ModelFolder
    kaldi: Kaldi
    lm_weight: float
    insertion_penalty: float

    @property
    @abstractmethod
    def preparer(self) -> Preparer: ...

    @abstractmethod
    def search_command(self, beam: float) -> str:
        """Kaldi's program with all that comes before its input and output."""

    def decode(self, utterances: Iterable[Utterance], beam: float) -> list[Hypothesis]:
        with TemporaryDirectory(dir=scratch_folder()) as scratch:
            self.search(utterances, beam, Path(scratch, "lattices"))
            return self.read(Path(scratch, "lattices"))

    def search(self, utterances: Iterable[Utterance], beam: float, found: Path, prepared: Path | None = None) -> None:
        with model_workdir(self.model, self.kaldi, found.parent) as workdir:
            if not prepared:
                self.preparer.prepare(utterances, prepared := workdir.folder / "prepared")
            heading = _given(workdir, prepared)
            workdir.run(f"{self.search_command(beam)} {ARCHIVE} ark:lattices.ark", may_find_nothing=True)
            with (workdir.folder / "lattices.ark").open("rb") as lattices:
                write_archive(found, lattices, **heading)

    def read(self, found: Path) -> list[Hypothesis]:
        """The words of least Bayes risk, each with its posterior as the confidence."""
        with model_workdir(self.model, self.kaldi, found.parent) as workdir:
            heading = _given(workdir, found)
            words = {number: word for word, number in map(str.split, workdir.read("words.txt"))}
            ctm = workdir.run(
                f"lattice-scale --inv-acoustic-scale={self.lm_weight} {ARCHIVE} ark:-"
                f" | lattice-add-penalty --word-ins-penalty={self.insertion_penalty} ark:- ark:-"
                " | lattice-prune --beam=6 ark:- ark:-"
                f" | lattice-align-words word_boundary.int {self.transition_model} ark:- ark:-"
                f" | lattice-to-ctm-conf --frame-shift={heading['frame_seconds']} ark:- -",
                may_find_nothing=True,
            )
        hypotheses = {utterance_key(number): Hypothesis(name) for number, name in enumerate(heading["ids"])}
        for key, _, start, length, word, confidence in map(str.split, ctm.splitlines()):
            begins = float(start) + heading["first_frame"]
            hypotheses[key].add(words[word], float(confidence), max(begins, 0), begins + float(length))
        return list(hypotheses.values())


def write_archive(path: Path, archive: BinaryIO, ids: list[str], frame_seconds: float, first_frame: float = 0) -> None:
    """`first_frame` is its time in the utterance."""
    with path.open("wb") as output:
        output.write(
            f"{json.dumps({'ids': ids, 'frame_seconds': frame_seconds, 'first_frame': first_frame})}\n".encode()
        )
        shutil.copyfileobj(archive, output)


@contextmanager
def model_workdir(model: ModelFolder, kaldi: Kaldi, beside: Path) -> Iterator[KaldiWorkdir]:
    """A scratch folder with links to the model's files."""
    with (
        TemporaryDirectory(".work", dir=beside) as scratch,
        kaldi_workdir(Path(scratch, "kaldi"), kaldi.programs()) as workdir,
    ):
        for file in model.location.iterdir():
            (workdir.folder / file.name).symlink_to(file.resolve())
        yield workdir


def _given(workdir: KaldiWorkdir, path: Path) -> dict:
    """Make the file's archive the one that ARCHIVE reads, and return its first line."""
    (workdir.folder / "given").symlink_to(path.resolve())
    with path.open("rb") as file:
        return json.loads(file.readline())
