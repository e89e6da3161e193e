"""A ready Vosk model: a folder, or a stock model by its name or language."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.recognisers.base import Decoding, Recogniser, RecogniserPlan
from emofuse.recognisers.vosk.decoder import VoskDecoder
from emofuse.recognisers.vosk.folder import check_model
from emofuse.recognisers.vosk.probe import unknown_words
from emofuse.recognisers.vosk.stock_models import stock_model
from emofuse.runtime.errors import InputError, listing
from emofuse.runtime.located import ModelFolder

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

NOTED_UNKNOWN_PERCENT = 20


@dataclass(frozen=True)
class ReadyVosk(Recogniser):
    kind, has_beam = "vosk", True

    most_unknown_percent: float
    vosk: str | None = None
    language: str | None = None

    def check(self) -> None:
        if self._is_folder:
            check_model(Path(str(self.vosk)))

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        catalogue = None if self._is_folder else context.study.vosk_catalogue
        folder = stock_model(self.vosk, self.language, catalogue) if catalogue else Path(str(self.vosk))
        check_model(folder)
        notes = self._check_vocabulary(name, folder, context)
        decoder = VoskDecoder(ModelFolder.at(folder, catalogue and folder.name), catalogue)
        decoding = Decoding(decoder, context.store.shards(context.corpus.audio))
        return RecogniserPlan(self, decoder.model.digest, (decoding,), decoder, notes=notes)

    @property
    def _is_folder(self) -> bool:
        return Path(self.vosk or "").is_absolute()

    def _check_vocabulary(self, name: str, folder: Path, context: "PlanningContext") -> tuple[str, ...]:
        corpus, unit = context.corpus, context.study.accuracy_unit
        # A model has its words with the letter forms that its makers used, which may be either.
        as_written = corpus.transcripts.written.map(replace(corpus.spelling, letter_forms=False).normalise)
        texts = (" ".join(each) for each in (corpus.transcripts.text, as_written))
        forms = [Counter(text.split() if unit == "word" else text.replace(" ", "")) for text in texts]
        unknown = unknown_words(folder, {word for counts in forms for word in counts})
        counts = min(forms, key=lambda counts: sum(counts[word] for word in unknown))
        percent = 100 * sum(counts[word] for word in unknown) / max(counts.total(), 1)
        share = f"{percent:.0f}% of the reference {unit}s are outside the vocabulary of the recogniser {name}"
        if percent > self.most_unknown_percent:
            commonest = listing((word for word, _ in counts.most_common() if word in unknown), 5)
            raise InputError(
                f"{folder}: {share}: {commonest}. Is it for another language? If not, raise its `most_unknown_percent`."
            )
        return (f"{share}.",) if percent > NOTED_UNKNOWN_PERCENT else ()
