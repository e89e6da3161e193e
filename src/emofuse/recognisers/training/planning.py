"""Which trained model decodes which shard. None hears a test speaker, or decodes a speaker whom it has heard."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from emofuse.evaluation.folds import grouped_folds
from emofuse.recognisers.base import Decoder, Decoding, Recogniser, RecogniserPlan, Trainer
from emofuse.recognisers.training.resources import read_background_text, read_lexicon
from emofuse.runtime.digests import digest
from emofuse.runtime.errors import InputError, listing
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.plain import identity

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

Pronunciations = dict[str, list[list[str]]]


@dataclass(frozen=True, kw_only=True)
class TrainedRecogniser(Recogniser):
    """A model is named by all that it learns from, so recognisers that agree on that share it."""

    has_beam = True

    folds: int
    background_weight: float
    lexicon: str | None = None
    background_text: str | None = None
    encoding: str | None = None

    @abstractmethod
    def decoder(self, model: ModelFolder, context: "PlanningContext") -> Decoder: ...

    def plan_models(
        self, name: str, context: "PlanningContext", trainer: Trainer, more_texts: list[str], by_speaker: bool = True
    ) -> RecogniserPlan:
        """`more_texts` join the language model's background. Without `by_speaker`, no shard knows of speakers."""
        audio, transcripts = context.corpus.audio, context.corpus.transcripts
        of_test_speaker = audio.speaker.isin(audio.speaker[audio.test]).to_numpy()
        fold = np.full(len(audio), -1)
        fold[~of_test_speaker] = grouped_folds(audio.speaker[~of_test_speaker].to_numpy(), self.folds)
        spoken = transcripts.loc[transcripts.text != "", ["id", "text"]]
        reading = context.corpus.spelling, self.encoding
        texts = [
            *(read_background_text(Path(self.background_text), *reading) if self.background_text else ()),
            *more_texts,
        ]
        lexicon, decodings = self.pronunciations(context), []
        for number in sorted({-1, *fold}, reverse=True):  # the last learns from every training speaker
            training = audio[~of_test_speaker & (fold != number)].merge(spoken, on="id")
            if training.empty:
                raise InputError(
                    f"The recogniser `{name}` is to be trained, which takes transcripts of several training speakers. "
                    "Add them to the manifest's `transcript` column, or name a ready model with `vosk: FOLDER`."
                )
            model = self.store_training_set(context, trainer, training, lexicon, texts)
            shards = context.store.shards(audio[fold == number], ("speaker",) if by_speaker else (), by_speaker)
            decodings.append(Decoding(self.decoder(model, context), shards, model.digest))
        trainers = {str(decoding.trained_model): trainer for decoding in decodings}
        files = tuple(filter(None, (self.lexicon, self.background_text)))
        return RecogniserPlan(self, model.digest, tuple(decodings), decodings[-1].decoder, trainers, files=files)

    def pronunciations(self, context: "PlanningContext") -> Pronunciations | None:
        return read_lexicon(Path(self.lexicon), context.corpus.spelling, self.encoding) if self.lexicon else None

    def store_training_set(
        self,
        context: "PlanningContext",
        trainer: Trainer,
        utterances: pd.DataFrame,
        lexicon: Pronunciations | None,
        texts: list[str],
    ) -> ModelFolder:
        if lexicon is not None and (missing := sorted(set(" ".join(utterances.text).split()) - set(lexicon))):
            raise InputError(
                f"{self.lexicon}: {len(missing)} words of the transcripts have no pronunciation: {listing(missing)}."
            )
        store, clips = context.store, context.store.records(utterances)
        sources = {
            "lexicon": store.put(lexicon, lexicon) if lexicon else None,
            "texts": store.put(texts, texts) if texts else None,
            "background_weight": self.background_weight if texts else None,
        }
        learnt = digest([[clip[key] for key in ("id", "speaker", "digest", "front_end", "text")] for clip in clips])
        model = store.put(sources | {"utterances": clips}, [learnt, sources, identity(trainer)], clips)
        return ModelFolder(model, str(context.models / model), trained=True)
