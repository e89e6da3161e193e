"""The features of the papers' recogniser, adapted to each speaker."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from emofuse.audio.clips import Utterance
from emofuse.recognisers.base import Preparer
from emofuse.recognisers.kaldi import adaptation
from emofuse.recognisers.kaldi.data import FRAME_SECONDS, write_audio, write_speakers
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.lattices import model_workdir, write_archive
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload

ACOUSTIC_SCALE = 0.08


@dataclass(frozen=True)
class GmmSearch:
    """What bounds the cost of a search, beside the beam that is swept."""

    most_active: int = 1000  # states at a frame
    lattice_beam: float = 4
    adaptation_beam: float = 10

    def command(self, model: str, beam: float) -> str:
        return (
            f"gmm-latgen-faster --beam={beam} --min-active=1 --max-active={self.most_active} --allow-partial"
            f" --lattice-beam={self.lattice_beam} --acoustic-scale={ACOUSTIC_SCALE} {model}.mdl HCLG.fst"
        )


@dataclass(frozen=True)
class AdaptedFeatures(Preparer):
    kind = "gmm"

    model: ModelFolder
    kaldi: Kaldi
    adaptation: str
    clustered: bool
    bounds: GmmSearch

    def needs(self, workload: Workload) -> Needs:
        return Needs(800, 0.2 + 5 * workload.hours)

    def prepare(self, utterances: Iterable[Utterance], prepared: Path) -> None:
        """Each step of adaptation learns from a pass over a sample of each speaker."""
        with model_workdir(self.model, self.kaldi, prepared.parent) as workdir:

            def decode_sample(model: str) -> None:
                adaptation.write_adaptation_sample(workdir, model)
                command = self.bounds.command(model, self.bounds.adaptation_beam)
                workdir.run(f"{command} scp:sampled.scp ark:lattices.ark ark,t:heard.int", may_find_nothing=True)

            ids, speakers = write_audio(workdir, utterances)
            write_speakers(workdir, adaptation.cluster_speakers(workdir) if self.clustered else speakers)
            adaptation.write_projected(workdir, "mfcc", adaptation.includes(self.adaptation, "cmvn"), "plain")
            features = "plain"
            if adaptation.includes(self.adaptation, "vtln"):
                decode_sample("plain")
                adaptation.write_warped(workdir, "warped", "heard.int")
                features = "warped"
            if adaptation.includes(self.adaptation, "fmllr"):
                decode_sample("warped")
                if workdir.read("heard.int"):
                    adaptation.write_transformed(workdir, "warped", "warped", "lattices.ark", ACOUSTIC_SCALE)
                    features = "transformed"
            with (workdir.folder / f"{features}.ark").open("rb") as archive:
                write_archive(prepared, archive, ids, FRAME_SECONDS)
