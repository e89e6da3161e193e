"""Running Whisper with CTranslate2."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import soxr
from transformers import WhisperProcessor

from emofuse.audio.clips import Utterance
from emofuse.audio.levels import has_speech, pieces
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.whisper.tokens import word_places
from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import digest, folder_digest
from emofuse.runtime.errors import InputError
from emofuse.runtime.hub import device, device_index

RATE, FRAME_SECONDS = 16_000, 0.02
# Whisper learnt on 30 s. It copes with less, if some silence follows the speech.
WINDOWS, SILENT_SECONDS = (10, 15, 20, 30), 2
BATCH, WAITING = 8, 128  # stretches
TOKENS_PER_SECOND, SPARE_TOKENS, MOST_TOKENS = 12, 8, 223  # more than anyone can say, so more is a loop
NO_SPEECH_CHANCE = 0.6
REPEATED_TOKENS, LEAST_NEW_SHARE = 3, 0.7


@dataclass
class _Stretch:
    hypothesis: Hypothesis  # of its utterance
    samples: np.ndarray
    offset: float
    window: int
    words: list[tuple[str, float, float, float]] = field(default_factory=list)
    doubt: str = ""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @property
    def most_tokens(self) -> int:
        return min(SPARE_TOKENS + int(TOKENS_PER_SECOND * self.seconds), MOST_TOKENS)


class Transcriber:
    """Whisper invents words for silence and noise. Those are dropped, and the hypothesis says so.

    A stretch's window follows from its own length, and only like windows share a batch, so none depends on another.
    """

    def __init__(self, folder: Path, language: str | None, exact: bool = False) -> None:
        """With `exact`, it keeps to float32 and the full window."""
        processor, precision = WhisperProcessor.from_pretrained(folder), "float32" if exact else "int8"
        self.tokenizer, self.extractor = processor.tokenizer, processor.feature_extractor
        self.tokenizer.clean_up_tokenization_spaces = False  # it would be ignored, with a warning
        self.model = ctranslate2.models.Whisper(
            str(_converted(folder, precision)), device(), device_index=device_index(), compute_type=precision
        )
        self.windows = WINDOWS[-1:] if exact else WINDOWS
        code = language and language.lower().replace("_", "-").partition("-")[0]
        self.language = f"<|{code}|>" if code else None
        if self.model.is_multilingual and self.language and self.language not in self.tokenizer.get_vocab():
            raise InputError(f"Whisper does not know the language '{language}'. Use a code such as en or de.")

    def decode(self, utterances: Iterable[Utterance]) -> list[Hypothesis]:
        hypotheses, waiting = [], list[_Stretch]()
        for utterance in utterances:
            hypotheses.append(hypothesis := Hypothesis(utterance.clip.id))
            samples = soxr.resample(utterance.samples, utterance.rate, RATE)
            for start, end in pieces(samples, RATE, WINDOWS[-1]):
                if has_speech(samples[start:end], RATE):
                    fitting = (each for each in self.windows if each >= (end - start) / RATE + SILENT_SECONDS)
                    waiting.append(_Stretch(hypothesis, samples[start:end], start / RATE, next(fitting, WINDOWS[-1])))
                else:
                    hypothesis.note = "a stretch with no speech was not decoded"
            if len(waiting) >= WAITING:
                self._finish(waiting)
                waiting = []
        self._finish(waiting)
        return hypotheses

    def _finish(self, stretches: list[_Stretch]) -> None:
        """What a short window leaves in doubt is heard again in the full one."""
        for window in self.windows:
            own = sorted((each for each in stretches if each.window == window), key=lambda each: each.seconds)
            for first in range(0, len(own), BATCH):
                self._transcribe(own[first : first + BATCH])
            for stretch in own:
                stretch.window = WINDOWS[-1] if stretch.doubt else window
        for stretch in stretches:
            stretch.hypothesis.note = stretch.doubt or stretch.hypothesis.note
            for word in stretch.words:
                stretch.hypothesis.add(*word)

    def _transcribe(self, batch: Sequence[_Stretch]) -> None:
        samples, length = [each.samples for each in batch], batch[0].window * RATE
        spectrograms = self.extractor(
            samples, sampling_rate=RATE, max_length=length, return_tensors="np"
        ).input_features
        # The decoder gains from a batch. The encoder loses, since its attention then outgrows the processor's cache.
        states = [np.array(self.model.encode(_view(each[None]), to_cpu=True)) for each in spectrograms]
        encoded = _view(np.concatenate(states))
        openings, quiet = self._openings(encoded, len(batch)), self.tokenizer.convert_tokens_to_ids("<|notimestamps|>")
        results = self.model.generate(
            encoded,
            [[*opening, quiet] for opening in openings],
            beam_size=1,
            max_length=2 * (max(each.most_tokens for each in batch) + 1),  # of which it uses half
            return_no_speech_prob=True,
        )
        for stretch, result in zip(batch, results, strict=True):
            stretch.doubt = _doubt(stretch, result.sequences_ids[0], result.no_speech_prob)
        texts: list[list[int]] = [
            [] if each.doubt else result.sequences_ids[0] for each, result in zip(batch, results, strict=True)
        ]
        frames = [max(math.ceil(len(each) / self.extractor.hop_length), 2) for each in samples]
        for opening, rows in groupby(sorted(range(len(batch)), key=openings.__getitem__), openings.__getitem__):
            aligned = self.model.align(encoded, opening, texts, frames)
            for row in rows:
                batch[row].words = self._timed_words(batch[row], texts[row], aligned[row]) if texts[row] else []

    def _openings(self, encoded: Any, count: int) -> list[list[int]]:
        if not self.model.is_multilingual:
            return [self.tokenizer.convert_tokens_to_ids(["<|startoftranscript|>"])] * count
        languages = (
            [self.language] * count if self.language else [each[0][0] for each in self.model.detect_language(encoded)]
        )
        return [
            self.tokenizer.convert_tokens_to_ids(["<|startoftranscript|>", each, "<|transcribe|>"])
            for each in languages
        ]

    def _timed_words(self, stretch: _Stretch, tokens: list[int], aligned: Any) -> list[tuple[str, float, float, float]]:
        token_of_step, frame_of_step = np.transpose(aligned.alignments)
        steps = np.minimum(np.searchsorted(token_of_step, np.arange(len(tokens) + 1)), len(frame_of_step) - 1)
        starts = stretch.offset + np.minimum(frame_of_step[steps] * FRAME_SECONDS, stretch.seconds)
        words = word_places(tokens, self.tokenizer)
        ends = [*(places[0] for places in words[1:]), len(tokens)]  # so that a word keeps the punctuation after it
        return [
            (
                self.tokenizer.decode(tokens[places[0] : end], skip_special_tokens=True).strip(),
                math.prod(aligned.text_token_probs[place] for place in places),
                float(starts[places[0]]),
                float(starts[places[-1] + 1]),
            )
            for places, end in zip(words, ends, strict=False)
        ]


def _view(array: np.ndarray) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))


def _doubt(stretch: _Stretch, tokens: list[int], no_speech_chance: float) -> str:
    if no_speech_chance > NO_SPEECH_CHANCE:
        return "Whisper judged a stretch to hold no speech"
    if len(tokens) >= stretch.most_tokens:
        return "Whisper ran on past what could have been said"
    # People do repeat themselves, so in the full window this is no reason to drop the words.
    runs = list(zip(*(tokens[first:] for first in range(REPEATED_TOKENS)), strict=False))
    if stretch.window < WINDOWS[-1] and len(set(runs)) < LEAST_NEW_SHARE * len(runs):
        return "Whisper repeated itself"
    return ""


def _converted(folder: Path, precision: str) -> Path:
    def convert(target: Path) -> None:
        ctranslate2.converters.TransformersConverter(str(folder)).convert(str(target / "model"), quantization=precision)

    return (
        cached_folder(f"ctranslate2/{digest([folder_digest(folder), precision, ctranslate2.__version__])}", convert)
        / "model"
    )
