"""Which trained model decodes which shard. None hears a test speaker, or decodes a speaker whom it has heard."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from emofuse.evaluation.folds import grouped_folds
from emofuse.recognisers.base import Decoder, Decoding, Recogniser, RecogniserPlan, Trainer
from emofuse.recognisers.training.arpa import read_arpa
from emofuse.recognisers.training.resources import english_lexicon, read_background_text, read_lexicon
from emofuse.runtime.digests import digest
from emofuse.runtime.errors import InputError, listing
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.plain import identity

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

Pronunciations = dict[str, list[list[str]]]
LEAST_SPELT_SHARE = 0.75  # of the utterances


@dataclass(frozen=True, kw_only=True)
class TrainedRecogniser(Recogniser):
    """A model is named by all that it learns from, so recognisers that agree on that share it."""

    has_beam = True
    learns_from_audio: ClassVar[bool] = True  # and so cannot do without transcripts, or with some words unspelt

    folds: int
    background_weight: float
    lexicon: str | None = None
    background_text: str | None = None
    arpa: str | None = None
    encoding: str | None = None

    def plan_models(
        self,
        name: str,
        context: "PlanningContext",
        trainer: Trainer,
        decoder: Callable[[ModelFolder], Decoder],
        more_texts: list[str],
        by_speaker: bool = True,
    ) -> RecogniserPlan:
        """`more_texts` join the language model's background. Without `by_speaker`, no shard knows of speakers."""
        audio, transcripts = context.corpus.audio, context.corpus.transcripts
        of_test_speaker = audio.speaker.isin(audio.speaker[audio.test]).to_numpy()
        fold = np.full(len(audio), -1)
        if not of_test_speaker.all():
            fold[~of_test_speaker] = grouped_folds(audio.speaker[~of_test_speaker].to_numpy(), self.folds)
        spoken = transcripts.loc[transcripts.text != "", ["id", "text"]]
        lexicon, background, decodings = self.pronunciations(context), self._store_background(context, more_texts), []
        for number in sorted({-1, *fold}, reverse=True):  # the last learns from every training speaker
            training = audio[~of_test_speaker & (fold != number)].merge(spoken, on="id")
            if training.empty and (self.learns_from_audio or not background):
                instead = (
                    "a ready model with `vosk: FOLDER`" if self.learns_from_audio else "`background_text` or `arpa`"
                )
                raise InputError(
                    f"The recogniser `{name}` is to be trained, which takes transcripts of several training speakers. "
                    f"Add them to the manifest's `transcript` column, or name {instead}."
                )
            model = self.store_training_set(context, trainer, training, lexicon, background)
            shards = context.store.shards(audio[fold == number], ("speaker",) if by_speaker else (), by_speaker)
            decodings.append(Decoding(decoder(model), shards, model.digest))
        trainers = {str(decoding.trained_model): trainer for decoding in decodings}
        files = tuple(filter(None, (self.lexicon, self.background_text, self.arpa)))
        return RecogniserPlan(self, model.digest, tuple(decodings), decodings[-1].decoder, trainers, files=files)

    def pronunciations(self, context: "PlanningContext") -> Pronunciations | None:
        """The user's, or else English ones if they fit, since its letters say too little of its sounds."""
        corpus = context.corpus
        if self.lexicon:
            return read_lexicon(Path(self.lexicon), corpus.spelling, self.encoding)
        if not self.learns_from_audio or corpus.spelling.base_language != "en":
            return None
        texts = corpus.transcripts.text[corpus.transcripts.id.isin(corpus.audio.id[~corpus.audio.test])]
        texts = texts[texts != ""]
        spelt = sum(english_lexicon().keys() >= set(text.split()) for text in texts)
        return english_lexicon() if spelt >= LEAST_SPELT_SHARE * len(texts) else None

    def store_training_set(
        self,
        context: "PlanningContext",
        trainer: Trainer,
        utterances: pd.DataFrame,
        lexicon: Pronunciations | None,
        background: dict[str, str | float],
    ) -> ModelFolder:
        missing = sorted(set(" ".join(utterances.text).split()) - set(lexicon)) if lexicon is not None else []
        if missing and self.lexicon and self.learns_from_audio:
            raise InputError(
                f"{self.lexicon}: {len(missing)} words of the transcripts have no pronunciation: {listing(missing)}."
            )
        store, clips = context.store, context.store.records(utterances)
        sources = background | {"lexicon": store.put(lexicon, lexicon) if lexicon else None}
        keys = ("id", "speaker", "digest", "front_end", "text") if self.learns_from_audio else ("text",)
        learnt = digest([[clip[key] for key in keys] for clip in clips])
        model = store.put(sources | {"utterances": clips}, [learnt, sources, identity(trainer)], clips)
        return ModelFolder(model, str(context.models / model), trained=True)

    def _store_background(self, context: "PlanningContext", more_texts: list[str]) -> dict[str, str | float]:
        reading = context.corpus.spelling, self.encoding
        texts = read_background_text(Path(self.background_text), *reading) if self.background_text else []
        parts = {"texts": texts + more_texts, "ngrams": read_arpa(Path(self.arpa), *reading) if self.arpa else []}
        stored = {name: context.store.put(part, part) for name, part in parts.items() if part}
        return {**stored, "background_weight": self.background_weight} if stored else {}
