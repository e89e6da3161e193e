"""Decoding with the papers' recogniser: first to lattices, and from those to words."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Decoder
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.kaldi import adaptation
from emofuse.recognisers.kaldi.data import utterance_key, write_audio, write_speakers
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir, kaldi_workdir
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.locations import scratch_folder
from emofuse.runtime.needs import Needs, Workload

ACOUSTIC_SCALE = 0.08
SEARCH = f"--min-active=1 --max-active=7000 --lattice-beam=6 --acoustic-scale={ACOUSTIC_SCALE} --allow-partial"


@dataclass(frozen=True)
class GmmDecoder(Decoder):
    kind, adapts_to_speaker = "gmm", True

    model: ModelFolder
    kaldi: Kaldi
    adaptation: str
    clustered: bool  # whether it adapts to automatic clusters, in place of the speakers
    lm_weight: float
    insertion_penalty: float

    def decode(self, utterances: Iterable[Utterance], beam: float) -> list[Hypothesis]:
        with TemporaryDirectory(dir=scratch_folder()) as scratch:
            self.search(utterances, beam, Path(scratch, "lattices"))
            return self.read(Path(scratch, "lattices"))

    def needs(self, workload: Workload) -> Needs:
        return Needs(800, 10 * workload.hours)

    @property
    def searcher(self) -> Self:
        return replace(self, lm_weight=0, insertion_penalty=0)

    def search(self, utterances: Iterable[Utterance], beam: float, found: Path) -> None:
        """Write a line of ids and then their lattices. Each step of adaptation learns from a pass at the same beam."""
        with self._workdir(found.parent) as workdir:

            def decode_to_lattices(model: str, features: str) -> None:
                command = f"gmm-latgen-faster --beam={beam} {SEARCH} {model}.mdl HCLG.fst {features}"
                workdir.run(f"{command} ark:lattices.ark ark,t:heard.int", may_find_nothing=True)

            ids, speakers = write_audio(workdir, utterances)
            write_speakers(workdir, adaptation.cluster_speakers(workdir) if self.clustered else speakers)
            adaptation.write_projected(workdir, "mfcc", adaptation.includes(self.adaptation, "cmvn"), "plain")
            model, features = "plain", "plain"
            if adaptation.includes(self.adaptation, "vtln"):
                adaptation.write_adaptation_sample(workdir, features)
                decode_to_lattices(model, "scp:sampled.scp")
                adaptation.write_warped(workdir, "warped", "heard.int")
                model, features = "warped", "warped"
            if adaptation.includes(self.adaptation, "fmllr"):
                adaptation.write_adaptation_sample(workdir, features)
                decode_to_lattices(model, "scp:sampled.scp")
                if workdir.read("heard.int"):
                    adaptation.write_transformed(workdir, model, features, "lattices.ark", ACOUSTIC_SCALE)
                    features = "transformed"
            decode_to_lattices(model, f"ark:{features}.ark")
            with found.open("wb") as output, (workdir.folder / "lattices.ark").open("rb") as lattices:
                output.write(f"{json.dumps(ids)}\n".encode())
                shutil.copyfileobj(lattices, output)

    def read(self, found: Path) -> list[Hypothesis]:
        """The words of least Bayes risk, each with its posterior as the confidence."""
        with self._workdir(found.parent) as workdir, found.open("rb") as lattices:
            ids = json.loads(lattices.readline())
            (workdir.folder / "lattices.ark").write_bytes(lattices.read())
            words = {number: word for word, number in map(str.split, workdir.read("words.txt"))}
            ctm = workdir.run(
                f"lattice-scale --inv-acoustic-scale={self.lm_weight} ark:lattices.ark ark:-"
                f" | lattice-add-penalty --word-ins-penalty={self.insertion_penalty} ark:- ark:-"
                " | lattice-prune --beam=6 ark:- ark:-"
                " | lattice-align-words word_boundary.int plain.mdl ark:- ark:- | lattice-to-ctm-conf ark:- -",
                may_find_nothing=True,
            )
        hypotheses = {utterance_key(number): Hypothesis(name) for number, name in enumerate(ids)}
        for key, _, start, length, word, confidence in map(str.split, ctm.splitlines()):
            hypotheses[key].add(words[word], float(confidence), float(start), float(start) + float(length))
        return list(hypotheses.values())

    @contextmanager
    def _workdir(self, beside: Path) -> Iterator[KaldiWorkdir]:
        with (
            TemporaryDirectory(".work", dir=beside) as scratch,
            kaldi_workdir(Path(scratch, "kaldi"), self.kaldi.programs()) as workdir,
        ):
            for file in self.model.location.iterdir():
                (workdir.folder / file.name).symlink_to(file.resolve())
            yield workdir
