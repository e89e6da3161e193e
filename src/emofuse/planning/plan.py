"""Which stages a study runs on its corpus, and why the others are left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.planning.corpus_plan import CorpusFacts, CorpusPlan
from emofuse.recognisers.base import Decoder, Decoding, Preparer, Recogniser, Trainer
from emofuse.recognisers.pilot import BeamChoice
from emofuse.runtime.plain import identity, to_plain
from emofuse.study.names import ACOUSTIC, NO_BEAM, REFERENCE, SIMULATED, WORDS
from emofuse.study.settings import Section, Study
from emofuse.systems.base import Classifier, Extractor
from emofuse.systems.limits import Profiling
from emofuse.systems.lineup import Lineup
from emofuse.systems.registry import CONFIDENCE_WEIGHTED
from emofuse.systems.words.base import WordClassifier, word_classifier

ROWS_PER_JOB = 8_000  # over all of a job's folds; with fewer, starting it takes as long as its work


@dataclass(frozen=True)
class Plan:
    study: Study
    corpus: CorpusPlan
    beam_choices: dict[str, BeamChoice] = field(default_factory=dict)  # of each recogniser that is `piloted`

    @property
    def facts(self) -> CorpusFacts:
        return self.corpus.facts

    @property
    def lineup(self) -> Lineup:
        return self.corpus.lineup

    @property
    def has_audio(self) -> bool:
        return bool(self.corpus.shards)

    @property
    def has_fusion(self) -> bool:
        return self.has_audio and bool(self.sources)

    @property
    def has_experiments(self) -> bool:
        return self.has_audio and self.study.acoustic.experiments

    @cached_property
    def extractors(self) -> dict[str, Extractor]:
        """By a digest of their settings, so systems that agree on those share their features."""
        return {identity(each): each for system in self.lineup.voice.values() for each in system.extractors}

    def shards_of(self, extractor: Extractor, with_copies: bool = True) -> tuple[str, ...]:
        if not extractor.reads_audio:
            return (self.corpus.listing,)
        return self.corpus.shards + self.corpus.copies.shards if with_copies else self.corpus.shards

    @property
    def kept_folds(self) -> tuple[str, ...]:
        """Those whose fitted state is used again: to save it, or to score the sample under each condition."""
        return self.facts.folds if self.corpus.robustness and "test" not in self.facts.splits else (FINAL_FOLD,)

    @property
    def profiling(self) -> Profiling | None:
        """None if the final system does not listen."""
        parts = (self.lineup.voice.get(name) for name in self.lineup.final_parts)
        voice, has_words = next((each for each in parts if each and each.listens), None), bool(self.final_recogniser)
        if not voice and not has_words:
            return None
        extractor, copies = (voice or self.lineup.voice[ACOUSTIC]).extractors[0], voice.copies if voice else 0
        return Profiling(
            extractor, copies, bool(voice), has_words, self.facts.front_end.normalises, self.facts.wideband
        )

    def fold_batches(self, system: str = ACOUSTIC) -> dict[str, tuple[str, ...]]:
        """The folds of each of a voice system's jobs, under a name such as `1-4`. The fold `all` is in the last."""
        own, folds = self.lineup.voice[system], self.facts.folds
        rows = ROWS_PER_JOB // (own.classifier.effort + own.copies)
        size = max(rows // self.facts.training_utterances, 1)
        batches = [folds[first : first + size] for first in range(0, len(folds), size)]
        return {"-".join(dict.fromkeys([batch[0], batch[-1]])): batch for batch in batches}

    @property
    def swept(self) -> list[str]:
        """The recognisers, then simulated errors."""
        return list(self.corpus.recognisers)

    @property
    def sources(self) -> list[str]:
        """Where words come from."""
        return [*self.swept, REFERENCE] if self.facts.all_transcripts else self.swept

    @property
    def real_sources(self) -> list[str]:
        """The first of these feeds the `words` system."""
        return [source for source in self.sources if source != SIMULATED]

    @property
    def headline_sources(self) -> dict[str, str]:
        """That of each word system in `scores.csv`."""
        return dict(zip([WORDS], self.real_sources, strict=False)) | self.lineup.further_words

    @property
    def scored(self) -> list[str]:
        """The sources whose word errors can be counted."""
        return self.swept if self.facts.some_transcripts else []

    @property
    def early_fusion_sources(self) -> list[str]:
        return self.real_sources if self.has_experiments else []

    @cached_property
    def searchers(self) -> dict[str, Decoder]:
        """By a digest of what their search depends on."""
        decodings = (decoding for own in self.corpus.recognisers.values() for decoding in own.decodings)
        return {identity(decoding.decoder.searcher): decoding.decoder.searcher for decoding in decodings}

    @cached_property
    def preparers(self) -> dict[str, Preparer]:
        """Likewise."""
        return {identity(each.preparer): each.preparer for each in self.searchers.values() if each.preparer}

    @property
    def decoding(self) -> list[str]:
        """The recognisers that the study runs itself."""
        return [name for name, own in self.corpus.recognisers.items() if own.decodings]

    @property
    def decodings(self) -> list[tuple[str, float]]:
        return [(name, beam) for name in self.decoding for beam in self.beams(name)]

    @property
    def piloted(self) -> list[str]:
        return list(self.corpus.pilots) if self.study.chooses_beams else []

    @property
    def trainers(self) -> dict[str, Trainer]:
        """By the name of the model that each makes."""
        return {model: trainer for own in self.corpus.recognisers.values() for model, trainer in own.trainers.items()}

    @property
    def trained_models(self) -> list[tuple[str, str, tuple[str, ...]]]:
        """Each trained recogniser's models, with the shards that they decode."""
        return [
            (name, decoding.trained_model, decoding.shards)
            for name, own in self.corpus.recognisers.items()
            for decoding in own.decodings
            if decoding.trained_model and decoding.shards
        ]

    @property
    def exported(self) -> list[str]:
        return [name for name, own in self.corpus.recognisers.items() if own.recogniser.exports_model]

    @property
    def final_recogniser(self) -> Decoder | None:
        """That of the `words` system, if the final system has those words and it can be run again."""
        if WORDS not in self.lineup.final_parts or self.real_sources[0] == REFERENCE:
            return None
        return self.corpus.recognisers[self.real_sources[0]].final

    def beams(self, source: str) -> list[float]:
        if source in self.piloted:
            return list(self.beam_choices[source].beams)
        return [NO_BEAM] if source == REFERENCE else self.corpus.recognisers[source].recogniser.beams(self.study)

    def classifiers(self, source: str) -> list[str]:
        """Where every confidence is 1, a confidence-weighted classifier gives way to its plain form."""
        names = [*self.study.words.classifiers, "encoder"] if self.corpus.sentences else self.study.words.classifiers
        if source == REFERENCE or not self.corpus.recognisers[source].has_confidences:
            return list(dict.fromkeys(CONFIDENCE_WEIGHTED.get(name, name) for name in names))
        return names

    def word_classifier(self, name: str) -> WordClassifier:
        return word_classifier(name, self.study.words.own | {"encoder": {"embedding": to_plain(self.corpus.sentences)}})

    def left_out(self) -> list[str]:
        recognised = any(source != SIMULATED for source in self.swept)
        reasons = {
            "Acoustics, decoding and fusion: the corpus has no audio.": not self.has_audio,
            "Recognition and the beam sweep: the study names no recogniser.": self.has_audio and not recognised,
            "Words and fusion: there is no recogniser, and not every utterance has a transcript.": not self.sources,
            "Word accuracy: there are no transcripts, so the sweep is drawn against the beam.": (
                recognised and not self.facts.some_transcripts
            ),
            "Training and testing on references: not every utterance has a transcript.": (
                recognised and not self.facts.all_transcripts
            ),
            "The acoustic experiments: `acoustic.experiments` is off.": self.has_audio and not self.has_experiments,
        }
        return [reason for reason, applies in reasons.items() if applies]


def searches(decodings: Iterable[Decoding]) -> list[tuple[Decoder, str, str]]:
    """For each shard: its decoder, that one's name in `Plan.searchers`, and the shard."""
    named = [(each, identity(each.decoder.searcher)) for each in decodings]
    return [(decoding.decoder, searcher, shard) for decoding, searcher in named for shard in decoding.shards]


def planning_settings(study: Study) -> Section:
    """The part of a study that its CorpusPlan may depend on. A change to the rest shows in a dry run at once."""
    later = {"beams", "gpu", "margin", "published", "words", "simulation"}
    return {key: value for key, value in study.document.items() if key not in later} | {
        "words": [study.words.encoder, study.words.pooling, study.words.prefix],
        "simulation": [study.simulation.when, study.simulation.deletions, study.simulation.insertions],
    }


def planning_modules() -> list[str]:
    """Those of every kind that may plan itself."""
    families = (Recogniser, Extractor, Classifier)
    return [
        name for each in families for module in each.registry.values() for name in (module, f"{module}.{each.part}")
    ]
