"""Running Whisper on one utterance."""

import re
from pathlib import Path

import numpy as np
import soxr
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from emofuse.audio.levels import has_speech, pieces
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.errors import InputError
from emofuse.runtime.hub import device
from emofuse.text.spelling import has_unspaced_script

RATE = 16_000
WINDOW_SECONDS = 30
TOKENS_PER_SECOND, SPARE_TOKENS, MOST_TOKENS = 12, 8, 440  # more than anyone can say, so more is a loop
NO_SPEECH_CHANCE = 0.6
PUNCTUATION = (*".,!?", *"\u3002\u3001\uff0c\uff01\uff1f")


class Transcriber:
    """Whisper invents words for silence and noise. Those are dropped, and the hypothesis says so."""

    def __init__(self, folder: Path, language: str | None) -> None:
        self.processor = WhisperProcessor.from_pretrained(folder)
        self.model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32).to(device()).eval()
        settings = self.model.generation_config
        if not getattr(settings, "alignment_heads", None):  # Whisper's makers then take the upper half of the layers
            layers, heads = self.model.config.decoder_layers, self.model.config.decoder_attention_heads
            settings.alignment_heads = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
        self.prompt = {}
        if getattr(settings, "is_multilingual", False):
            code = language and language.lower().replace("_", "-").partition("-")[0]
            if code and f"<|{code}|>" not in settings.lang_to_id:
                raise InputError(f"Whisper does not know the language '{language}'. Use a code such as en or de.")
            self.prompt = {"language": code, "task": "transcribe"}
        vocabulary = self.processor.tokenizer.get_vocab()
        self.no_speech = vocabulary.get("<|nospeech|>", vocabulary.get("<|nocaptions|>"))

    def decode(self, name: str, samples: np.ndarray, rate: int) -> Hypothesis:
        hypothesis, samples = Hypothesis(name), soxr.resample(samples, rate, RATE)
        for start, end in pieces(samples, RATE, WINDOW_SECONDS):
            if has_speech(samples[start:end], RATE):
                self._transcribe(samples[start:end], start / RATE, hypothesis)
            else:
                hypothesis.note = "a stretch with no speech was not decoded"
        return hypothesis

    @torch.inference_mode()
    def _transcribe(self, samples: np.ndarray, offset: float, hypothesis: Hypothesis) -> None:
        inputs = self.processor(samples, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True).to(
            device()
        )
        self.model.set_attn_implementation("sdpa")
        encoded = self.model.model.encoder(inputs.input_features)
        self.model.set_attn_implementation("eager")  # slower, but word times come from the attention weights
        opening = torch.tensor([[self.model.generation_config.decoder_start_token_id]], device=device())
        first = self.model(encoder_outputs=encoded, decoder_input_ids=opening).logits[0, 0].softmax(-1)
        if first[self.no_speech] > NO_SPEECH_CHANCE:
            hypothesis.note = "Whisper judged a stretch to hold no speech"
            return
        limit = min(SPARE_TOKENS + int(TOKENS_PER_SECOND * len(samples) / RATE), MOST_TOKENS)
        output = self.model.generate(
            encoder_outputs=encoded,
            attention_mask=inputs.attention_mask,
            max_new_tokens=limit,
            num_beams=1,
            return_token_timestamps=True,
            return_dict_in_generate=True,
            **self.prompt,
        )
        tokens, starts = output["sequences"][0], output["token_timestamps"][0].tolist()
        if tokens[-1] != self.processor.tokenizer.eos_token_id:
            hypothesis.note = "Whisper ran on past what could have been said"
            return
        logits = self.model(encoder_outputs=encoded, decoder_input_ids=tokens[None, :-1]).logits[0]
        chances = [1.0, *logits.softmax(-1).gather(1, tokens[1:, None])[:, 0].tolist()]
        for places in self._words(tokens.tolist()):
            times = (offset + min(starts[place], len(samples) / RATE) for place in (places[0], places[-1] + 1))
            word = self.processor.tokenizer.decode(tokens[places])
            hypothesis.add(word, float(np.prod([chances[place] for place in places])), *times)

    def _words(self, tokens: list[int]) -> list[list[int]]:
        """The places of each word's tokens. Punctuation is left out, so that doubt about it costs no confidence."""
        tokenizer = self.processor.tokenizer

        def inside_word(place: int) -> bool:
            """As in 3.5 or U.S.A."""
            return re.match("[A-Za-z0-9]", tokenizer.decode(tokens[place + 1 : place + 2])) is not None

        words: list[list[int]] = []
        for place, token in enumerate(tokens):
            text = tokenizer.decode([token])
            if token >= tokenizer.eos_token_id or (text in PUNCTUATION and not inside_word(place)):
                continue
            # A token may be a part of a character. In a script without spaces, each whole one ends a word.
            last = tokenizer.decode([tokens[each] for each in words[-1]]) if words else ""
            if text.startswith(" ") or not words or (has_unspaced_script(last) and not last.endswith("\ufffd")):
                words.append([])
            words[-1].append(place)
        return words
