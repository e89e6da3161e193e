"""From Whisper's tokens to words."""

import re
from typing import Any

from emofuse.text.spelling import has_unspaced_script

PUNCTUATION = (*".,!?", *"\u3002\u3001\uff0c\uff01\uff1f")


def word_places(tokens: list[int], tokenizer: Any) -> list[list[int]]:
    """The places of each word's tokens. Punctuation is left out, so that doubt about it costs no confidence."""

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
