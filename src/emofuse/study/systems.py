"""Which systems a study scores, what each is made of, and which one is saved."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from emofuse.errors import InputError, suggestion
from emofuse.study.stages import Stages

NORMALISED = "-speaker-normalised"


@dataclass(frozen=True)
class Systems:
    stages: Stages

    @property
    def embeddings(self) -> dict[str, str]:
        """The model behind each embedding system."""
        models = self.stages.study["embeddings"] if self.stages.acoustic else []
        names = {
            "embedding-"
            + re.sub(
                r"[^\w.]+", "-", PurePath(model if PurePath(model).is_absolute() else model.partition("@")[0]).name
            ): model
            for model in models
        }
        if len(names) < len(models):
            raise InputError("`embeddings`: two models end in the same name. Put one in a folder with another name.")
        return names

    @property
    def voice(self) -> list[str]:
        return ["acoustic"] * self.stages.acoustic + list(self.embeddings)

    @property
    def normalised(self) -> list[str]:
        return [name + NORMALISED for name in self.voice if self.stages.study["speaker_normalisation"]]

    @property
    def words(self) -> list[str]:
        return ["words"] * bool(self.stages.sources)

    @property
    def fusions(self) -> dict[str, list[str]]:
        """The parts of each fusion."""
        fusions = {
            "fusion": ["acoustic", "words"] * self.stages.fusion,
            "stacked": self.voice + self.words,
            "stacked-voice": self.voice * (len(self.words) > len(self._heard_words)),
            f"stacked{NORMALISED}": self.normalised + self._heard_words,
        }
        return {name: parts for name, parts in fusions.items() if len(parts) > 1}

    @property
    def final(self) -> str:
        """By default, all that a saved model can get from new audio, so that its scores are those of what is saved."""
        known, named = [*self.voice, *self.words, *self.normalised, *self.fusions], self.stages.study["final"]
        if named == "auto":
            usable = self.voice + self._heard_words or self.words
            return next((name for name in ("stacked", "stacked-voice") if self.fusions.get(name) == usable), usable[0])
        if named not in known:
            raise InputError(f"`final`: this study has no system '{named}'. {suggestion(named, known)}")
        return named

    @property
    def final_parts(self) -> list[str]:
        return self.fusions.get(self.final, [self.final])

    @property
    def _heard_words(self) -> list[str]:
        """The words system, if it has a recogniser that can be run again."""
        first = self.stages.recognisers[:1]
        return self.words if first and self.stages.kind(first[0]) != "imported" else []
