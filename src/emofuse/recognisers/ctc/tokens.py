"""What a CTC network's outputs stand for."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emofuse.runtime.errors import InputError, suggestion

DELIMITERS = ("|", " ")


@dataclass(frozen=True)
class Alphabet:
    columns: dict[str, int]  # of each token
    blank: str
    delimiter: str | None  # between words
    width: int  # of the network's output, to which one column is added for "blank or delimiter"

    @classmethod
    def read(cls, folder: Path, language: str | None) -> Self:
        config = json.loads((folder / "config.json").read_bytes())
        columns = vocabularies(folder)[language]
        blank = next((token for token, column in columns.items() if column == config.get("pad_token_id")), None)
        padding = next((token for token in ("<pad>", "[PAD]") if token in columns), blank)
        if padding is None or not any(name.endswith("ForCTC") for name in config.get("architectures") or ()):
            raise InputError(f"{folder}: this model has no CTC output layer. Name one that was tuned to transcribe.")
        width = max(columns.values()) + 1
        return cls(columns, padding, next((each for each in DELIMITERS if each in columns), None), width)

    def spelling(self, word: str) -> tuple[str, ...]:
        """A letter that it lacks is tried without its accents, or as Hangul's jamo, and is otherwise left out."""
        return tuple(
            token
            for letter in word
            for token in self._tokens(letter) or self._tokens(unicodedata.normalize("NFD", letter))
        )

    def _tokens(self, letters: str) -> list[str]:
        cased = (next((form for form in (each, each.upper()) if form in self.columns), None) for each in letters)
        return [token for token in cased if token]


def vocabularies(folder: Path) -> dict[str | None, dict[str, int]]:
    """A model with an adapter for each language, as MMS is, has one for each. Any other has one, under None."""
    try:
        found = json.loads((folder / "vocab.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{folder}: a CTC model needs a readable vocab.json. Was it tuned to transcribe?") from error
    return found if any(isinstance(each, dict) for each in found.values()) else {None: found}


def adapter_for(folder: Path, name: str, language: str | None) -> str | None:
    known = vocabularies(folder)
    if None in known:
        return None
    if language not in known:
        raise InputError(
            f"The recogniser `{name}` has an adapter for each language. Give it a `language` by its three-letter code, "
            f"such as eng. {suggestion(language, map(str, known)) if language and len(language) > 2 else ''}".strip()
        )
    return language
