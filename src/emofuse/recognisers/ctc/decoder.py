"""Decoding a CTC network's output."""

from dataclasses import dataclass, replace
from typing import Self

from emofuse.recognisers.ctc.preparer import CtcNetwork
from emofuse.recognisers.kaldi.lattices import LatticeDecoder
from emofuse.runtime.needs import Needs, Workload

SEARCH = "--min-active=1 --max-active=2000 --lattice-beam=6 --allow-partial"


@dataclass(frozen=True)
class CtcDecoder(LatticeDecoder):
    """Its `model` is the decoding graph."""

    kind, transition_model = "ctc", "ctc.mdl"

    network: CtcNetwork

    def needs(self, workload: Workload) -> Needs:
        return Needs(1000, 0.2 + 2 * workload.hours)

    @property
    def preparer(self) -> CtcNetwork:
        return self.network

    @property
    def searcher(self) -> Self:
        return replace(self, insertion_penalty=0)

    def search_command(self, beam: float) -> str:
        return f"latgen-faster-mapped --beam={beam} {SEARCH} --acoustic-scale={1 / self.lm_weight} ctc.mdl HCLG.fst"
