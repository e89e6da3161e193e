"""From utterances to scores, by the very objects with which the study scored its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from emofuse.audio.clips import Utterance
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import Scores
from emofuse.model.saved import SavedModel
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.study.names import NO_BEAM
from emofuse.systems.base import Features, joined
from emofuse.systems.limits import NO_SPEECH, Verdict
from emofuse.systems.words.ngrams import Tokens

Measures = list[np.ndarray]  # of one utterance, from each of the model's extractors


class Scorer:
    def __init__(self, model: SavedModel) -> None:
        self.model = model
        self._extractors = list(dict.fromkeys(each for part in model.voice for each in part.extractors))

    def measure(self, recorded: Utterance) -> tuple[Measures, Verdict]:
        samples, rate, quality = self.model.front_end.speech(recorded.samples, recorded.rate)
        speech = replace(recorded, samples=samples, rate=rate)
        if not quality.found:
            return [], Verdict(NO_SPEECH, False)
        measures = [np.asarray(next(iter(each.extract([speech]))), np.float32) for each in self._extractors]
        heard = (own for each, own in zip(self._extractors, measures, strict=True) if each.reads_audio)
        return measures, self.model.limits.verdict(next(heard, None), quality) if self.model.limits else Verdict()

    def recognise(self, recorded: Sequence[Utterance]) -> list[Hypothesis]:
        assert self.model.recogniser
        heard = [replace(each, samples=self.model.front_end.whole(each.samples, each.rate)) for each in recorded]
        return self.model.recogniser.decoder.decode(heard, self.model.recogniser.beam or NO_BEAM)

    def scores(self, measures: Sequence[Measures], hypotheses: Sequence[Hypothesis]) -> Scores:
        """The hypotheses are normalised. For a speaker-normalised model, all is of one speaker."""
        extracted = dict(zip(self._extractors, map(np.stack, zip(*measures, strict=True)), strict=True))
        parts = []
        for part in self.model.voice:
            values = joined([extracted[extractor] for extractor in part.extractors])
            if self.model.speaker_normalised:
                values = normalised_by_speaker(values, np.zeros(len(values)))
            parts.append(part.fitted.scores(Features(values)))
        if self.model.words:
            tokens = Tokens.of((each.words for each in hypotheses), (each.confidences for each in hypotheses))
            parts.append(self.model.words.scores(tokens))
        return self.model.decider.scores(parts)
