"""A pilot for `beams: auto`: decoding a sample of the training speakers, blind to their labels."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from emofuse.corpus.shards import Record, read_audio
from emofuse.recognisers.base import Decoder
from emofuse.recognisers.beam_choice import LEAST_ACCURACY, spread_beams, survey
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import cost_in, cpu_seconds, report
from emofuse.runtime.plain import from_plain, to_plain
from emofuse.study.names import beam_name
from emofuse.text.alignment import align_texts
from emofuse.text.spelling import Spelling


@dataclass(frozen=True)
class BeamChoice:
    beams: tuple[float, ...]
    tried: tuple[tuple[float, float], ...]  # each beam with its accuracy on the sample

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return from_plain(json.loads(Path(path).read_bytes()), cls)

    def write(self, path: str | Path) -> None:
        Path(path).write_text(json.dumps(to_plain(self)))


@dataclass(frozen=True)
class Pilot:
    decoder: Decoder
    shard: str  # whose clips have their transcripts, as `written`
    spelling: Spelling
    unit: str

    def run(
        self, name: str, clips: Sequence[Record], prepared: Path | None, found: Path, corpus_seconds: float
    ) -> BeamChoice:
        """`found` is for scratch. The choice owes nothing to the time that decoding takes, so it is always the same."""
        utterances, costs, heard = [] if prepared else list(read_audio(clips)), dict[float, float](), list[Hypothesis]()

        def accuracy_at(beam: float) -> float:
            self.decoder.load(beam)
            started = cpu_seconds()
            self.decoder.search(utterances, beam, found, prepared)
            heard[:] = self.decoder.read(found)
            costs[beam] = cpu_seconds() - started
            found.unlink()
            return self._accuracy(clips, heard)

        accuracies = survey(accuracy_at)
        if (best := max(accuracies.values())) < LEAST_ACCURACY:
            said, hypothesis = max(zip(clips, heard, strict=True), key=lambda pair: len(pair[0]["written"]))
            raise InputError(
                f"The recogniser `{name}` gets almost nothing right: its {self.unit} accuracy on {len(clips)} "
                f"utterances is {best:.1f}% at best, at beams up to {beam_name(max(accuracies))}. For {said['id']} it "
                f'heard "{" ".join(hypothesis.words)}" in place of "{said["written"]}". Check its language, and that '
                "the transcripts belong to the audio. To sweep it all the same, give `beams` as a list."
            )
        beams, tried = spread_beams(accuracies), list(accuracies)
        seconds = np.interp(beams, tried, [costs[beam] for beam in tried]).sum()
        seconds += cost_in(str(prepared.with_suffix(".cost.json"))) if prepared else 0
        minutes = math.ceil(seconds * corpus_seconds / sum(clip["seconds"] for clip in clips) / 60)
        report(f"beams {', '.join(map(beam_name, beams))}. The sweep will take about {minutes} min of CPU time.")
        return BeamChoice(tuple(beams), tuple(accuracies.items()))

    def _accuracy(self, clips: Sequence[Record], heard: Sequence[Hypothesis]) -> float:
        pairs = [
            pair
            for clip, hypothesis in zip(clips, heard, strict=True)
            for pair in align_texts(clip["written"], " ".join(hypothesis.words), self.spelling, self.unit)
        ]
        return 100 - 100 * sum(said != got for said, got in pairs) / max(sum(bool(said) for said, _ in pairs), 1)
