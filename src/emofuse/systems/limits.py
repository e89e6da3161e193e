"""What a system's training audio was like, and what to say of audio that is unlike it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from emofuse.audio.front_end import Quality
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.systems.base import Extractor, Features
from emofuse.systems.fitting import ids_of
from emofuse.systems.scaling import Scaler
from emofuse.systems.vectors import vectors_of

NO_SPEECH = "no speech"
TAIL = 0.01  # the share of the training audio that lies beyond each end of a range
NOTED_DB, REFUSED_DB = 3, 10  # outside the range
NOTED_FACTOR = 2  # of length
NOTED_DISTANCE = 1.1  # times that of the range's end


class Verdict(NamedTuple):
    note: str = ""
    is_trusted: bool = True


@dataclass(frozen=True)
class Profiling:
    """Which training audio a saved model's limits are taken from."""

    extractor: Extractor
    copies: int
    has_voice: bool  # if not, the model never computes those features
    has_words: bool
    normalises: bool
    wideband: bool = True

    @property
    def telephone(self) -> Verdict | None:
        return telephone_verdict(self.has_voice, bool(self.copies)) if self.wideband else None


@dataclass(frozen=True)
class Limits:
    seconds: tuple[float, float]
    lowest_snr_db: float
    lowest_words_snr_db: float | None  # words are learnt from the originals alone
    level_db: tuple[float, float] | None  # where the level is a cue
    scaler: Scaler | None  # of the features of the first extractor that listens
    distance: float

    @classmethod
    def fit(cls, how: Profiling, features: np.ndarray, qualities: np.ndarray) -> Self:
        """The originals' rows come first."""
        low, high = (Quality(*row) for row in np.quantile(qualities, [TAIL, 1 - TAIL], axis=0))
        low_original = Quality(*np.quantile(qualities[: len(qualities) // (1 + how.copies)], TAIL, axis=0))
        scaler = Scaler.fit(features) if how.has_voice else None
        return cls(
            seconds=(low.seconds, high.seconds),
            lowest_snr_db=low.snr_db,
            lowest_words_snr_db=low_original.snr_db if how.has_words else None,
            level_db=None if how.normalises else (low.level_db, high.level_db),
            scaler=scaler,
            distance=np.quantile(_distances(scaler, features), 1 - TAIL) if scaler else 0,
        )

    @classmethod
    def of_training(cls, how: Profiling, files: Sequence[str], design: Design) -> Self:
        rows = design.folds[FINAL_FOLD].training
        ids = ids_of(design, [(copy or None, rows) for copy in range(1 + how.copies)])
        return cls.fit(how, Features(vectors_of(ids, files)).flat, vectors_of(ids, files, "qualities"))

    def verdict(self, features: np.ndarray | None, quality: Quality) -> Verdict:
        if not quality.found:
            return Verdict(NO_SPEECH, False)
        excesses = {"noisier": self.lowest_snr_db - quality.snr_db}
        if self.level_db:
            excesses |= {"quieter": self.level_db[0] - quality.level_db, "louder": quality.level_db - self.level_db[1]}
        if (excess := max(excesses.values())) > NOTED_DB:
            how = max(excesses, key=excesses.__getitem__)
            return Verdict(f"{excess:.0f} dB {how} than the training audio", excess < REFUSED_DB)
        if self.lowest_words_snr_db is not None and quality.snr_db < self.lowest_words_snr_db - NOTED_DB:
            return Verdict("noisier than the audio that its words were learnt from")
        if quality.seconds * NOTED_FACTOR < self.seconds[0]:
            return Verdict("much shorter than the training utterances")
        if quality.seconds > NOTED_FACTOR * self.seconds[1]:
            return Verdict("much longer than the training utterances")
        distance = _distances(self.scaler, features.reshape(1, -1))[0] if self.scaler and features is not None else 0
        return Verdict("unlike the training audio" if distance > NOTED_DISTANCE * self.distance else "")


def telephone_verdict(has_voice: bool, has_copies: bool) -> Verdict:
    """Of a model that listens, and was trained on wideband speech."""
    if not has_voice:
        return Verdict("telephone speech, unlike the audio that its words were learnt from")
    if has_copies:
        return Verdict("telephone speech, which the model knows only from degraded copies")
    return Verdict("telephone speech, which takes a model trained on that or on degraded copies", False)


def _distances(scaler: Scaler, features: np.ndarray) -> np.ndarray:
    """From the mean, as the root mean square of the standardised features."""
    scaled = scaler.standardised(features)
    return np.sqrt(np.einsum("ij,ij->i", scaled, scaled) / scaled.shape[1])
