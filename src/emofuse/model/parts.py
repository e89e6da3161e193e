"""The subsystems of a saved model, rebuilt from what was stored.

The stored names are those of the fitted classes' fields. Renaming one makes a new format, and needs a migration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from emofuse.acoustic.features.catalogue import feature_groups
from emofuse.acoustic.features.extract import feature_vector
from emofuse.acoustic.preparation import standardised
from emofuse.acoustic.svm import Kernel, Machines, Setting
from emofuse.embeddings.probe import Probe
from emofuse.errors import InputError, listing
from emofuse.evaluation.calibration import EqualPriors
from emofuse.evaluation.ridge import Ridge
from emofuse.evaluation.scores import Scores
from emofuse.linguistic.bags import BagModel
from emofuse.linguistic.ngrams import Tokens, Vocabulary
from emofuse.linguistic.salience import Salience
from emofuse.model.pretrained import pretrained_folder
from emofuse.recognition.hypotheses import Hypothesis


@dataclass(frozen=True)
class AcousticPart:
    stored: dict[str, Any]

    def measure(self, samples: np.ndarray, rate: int, own_features: pd.Series | None) -> np.ndarray:
        features = feature_vector(samples, rate, self.stored["settings"])[self._columns].astype(np.float32)
        if own := self.own_feature_names:
            if missing := [name for name in own if own_features is None or name not in own_features]:
                raise InputError(
                    f"This model also uses features of your own: {listing(missing, 5)}. Give them with --features."
                )
            features[np.array(self.stored["own"])] = own_features[own]  # type: ignore[index]
        return features

    def scores(self, features: np.ndarray) -> Scores:
        stored = self.stored
        setting = Setting(Kernel(**stored["kernel"]), cost=0, balancing="")  # those two only matter when fitting
        machines = Machines(stored["points"], [setting], stored["weights"][None], stored["intercepts"][None])
        scaled = standardised(features, stored["medians"], stored["means"], stored["spreads"])
        return EqualPriors(**stored["calibration"]).scores(machines.scores(scaled)[0])

    @cached_property
    def own_feature_names(self) -> list[str]:
        return [name for name, own in zip(self.stored["features"], self.stored["own"], strict=True) if own]

    @cached_property
    def _columns(self) -> np.ndarray:
        built_in = zip(self.stored["features"], self.stored["own"], strict=True)
        columns = {name: column for column, name in enumerate(feature_groups())}
        return np.array([0 if own else columns[name] for name, own in built_in], int)


@dataclass(frozen=True)
class EmbeddingPart:
    stored: dict[str, Any]

    def measure(self, samples: np.ndarray, rate: int, own_features: pd.Series | None) -> np.ndarray:
        return self._encoder.embed(samples, rate)

    def scores(self, embeddings: np.ndarray) -> Scores:
        probe = self.stored["probe"]
        fitted = {"ridge": Ridge(**probe["ridge"]), "calibration": EqualPriors(**probe["calibration"])}
        return Probe(**probe | fitted).scores(embeddings)

    @cached_property
    def _encoder(self) -> Any:
        folder = pretrained_folder(self.stored["encoder"])  # first, since it explains a missing extra
        from emofuse.embeddings.encoders import SpeechEncoder

        return SpeechEncoder(folder, self.stored["band"])


@dataclass(frozen=True)
class WordPart:
    stored: dict[str, Any]

    def scores(self, hypotheses: Sequence[Hypothesis]) -> Scores:
        return self._score(Tokens.of((each.words for each in hypotheses), (each.confidences for each in hypotheses)))

    @cached_property
    def _score(self) -> Callable[[Tokens], Scores]:
        stored = self.stored
        if stored["classifier"] == "encoder":
            folder = pretrained_folder(stored["encoder"], with_modules=stored["encoding"]["pooling"] == "own")
            from emofuse.embeddings.sentences import SentenceEncoder
            from emofuse.linguistic.sentence_classifier import SentenceModel

            encoder, linear = (
                SentenceEncoder(folder, **stored["encoding"]),
                SentenceModel(Ridge(**stored["model"]["ridge"])),
            )
            return lambda tokens: linear.scores(encoder.embed(tokens.texts()))
        vocabulary = Vocabulary(pd.Index(stored["words"], dtype=object), [pd.Index(keys) for keys in stored["longer"]])
        model = (Salience if stored["classifier"].startswith("salience") else BagModel)(**stored["model"])
        return lambda tokens: model.scores(vocabulary.counts(tokens, stored["confidence_weighted"]))
