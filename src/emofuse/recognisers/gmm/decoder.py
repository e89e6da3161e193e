"""Decoding with the papers' recogniser."""

from dataclasses import dataclass, field, replace
from typing import Self

from emofuse.recognisers.gmm.preparer import AdaptedFeatures, GmmSearch
from emofuse.recognisers.kaldi.adaptation import includes
from emofuse.recognisers.kaldi.lattices import LatticeDecoder
from emofuse.runtime.needs import Needs, Workload


@dataclass(frozen=True)
class GmmDecoder(LatticeDecoder):
    kind, adapts_to_speaker, transition_model = "gmm", True, "plain.mdl"

    adaptation: str
    clustered: bool  # whether it adapts to automatic clusters, in place of the speakers
    bounds: GmmSearch = field(default_factory=GmmSearch)

    def needs(self, workload: Workload) -> Needs:
        return Needs(800, 10 * workload.hours)

    @property
    def preparer(self) -> AdaptedFeatures:
        return AdaptedFeatures(self.model, self.kaldi, self.adaptation, self.clustered, self.bounds)

    @property
    def searcher(self) -> Self:
        return replace(self, lm_weight=0, insertion_penalty=0)

    def search_command(self, beam: float) -> str:
        return self.bounds.command("warped" if includes(self.adaptation, "vtln") else "plain", beam)
