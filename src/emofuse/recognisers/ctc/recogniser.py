"""`ctc: MODEL`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.recognisers.base import RecogniserPlan
from emofuse.recognisers.ctc.decoder import CtcDecoder
from emofuse.recognisers.ctc.preparer import CtcNetwork, adapter_files
from emofuse.recognisers.ctc.tokens import Alphabet, adapter_for
from emofuse.recognisers.ctc.trainer import CtcGraph
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.training.planning import Pronunciations, TrainedRecogniser
from emofuse.runtime.errors import InputError, listing
from emofuse.runtime.hub import WAVEFORM_ENCODERS, locate_model, pretrained

if TYPE_CHECKING:
    from emofuse.corpus.context import PlanningContext

MOST_UNKNOWN_LETTERS = 0.2


@dataclass(frozen=True, kw_only=True)
class Ctc(TrainedRecogniser):
    """Only its language model is trained."""

    kind, learns_from_audio = "ctc", False

    ctc: str
    lm_weight: float
    insertion_penalty: float
    language: str | None = None

    def plan(self, name: str, context: "PlanningContext") -> RecogniserPlan:
        adapter = adapter_for(locate_model(self.ctc, WAVEFORM_ENCODERS), name, self.language or context.study.language)
        network = CtcNetwork(pretrained(self.ctc, WAVEFORM_ENCODERS, adapter_files(adapter)), adapter)
        alphabet, kaldi = Alphabet.read(network.model.location, adapter), Kaldi.of(context.study.kaldi)
        if not network.model.location.joinpath(*adapter_files(adapter)).exists():
            raise InputError(f"{self.ctc} lacks the file {adapter_files(adapter)[0]}.")
        if lexicon := self.pronunciations(context):
            _check_lexicon(Path(str(self.lexicon)), lexicon, alphabet)
        else:
            _check_letters(name, "".join(context.corpus.transcripts.text), alphabet)
        decoder = partial(
            CtcDecoder, kaldi=kaldi, lm_weight=self.lm_weight, insertion_penalty=self.insertion_penalty, network=network
        )
        return self.plan_models(name, context, CtcGraph(kaldi, alphabet), decoder, [])


def _check_lexicon(path: Path, lexicon: Pronunciations, alphabet: Alphabet) -> None:
    if unknown := sorted({token for own in lexicon.values() for each in own for token in each} - set(alphabet.columns)):
        raise InputError(f"{path}: these are not among the CTC model's tokens: {listing(unknown)}.")


def _check_letters(name: str, text: str, alphabet: Alphabet) -> None:
    letters = Counter(text.replace(" ", ""))
    unknown = [letter for letter, _ in letters.most_common() if not alphabet.spelling(letter)]
    if sum(letters[letter] for letter in unknown) > MOST_UNKNOWN_LETTERS * letters.total():
        raise InputError(
            f"The recogniser `{name}` cannot spell the transcripts: it has no {listing(unknown, 5)}. "
            "Is it for another language? If its tokens are phones, give it a `lexicon`."
        )
