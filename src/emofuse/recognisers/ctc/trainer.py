"""The decoding graph of a CTC network. Each token is an HMM of two states: the token, and any blanks after it."""

import math
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from emofuse.recognisers.base import Trainer
from emofuse.recognisers.ctc.tokens import Alphabet
from emofuse.recognisers.kaldi.graph import write_graph, write_language_model
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.lexicon import PLACES, Lexicon, vocabulary
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir, kaldi_workdir
from emofuse.recognisers.training.training_set import TrainingSet
from emofuse.runtime.needs import Needs, Workload
from emofuse.text.spelling import has_unspaced_script

FILES = ("HCLG.fst", "ctc.mdl", "words.txt", "word_boundary.int", "lm.arpa")
MISSED_DELIMITER_COST = -math.log(0.01)


@dataclass(frozen=True)
class CtcGraph(Trainer):
    """It learns from text alone."""

    kind = "ctc"

    kaldi: Kaldi
    alphabet: Alphabet

    def needs(self, workload: Workload) -> Needs:
        return Needs(1500, 2)

    def train(self, training: TrainingSet, folder: Path) -> None:
        lexicon = TokenLexicon(training, self.alphabet)
        with kaldi_workdir(folder.with_name(f"{folder.name}.work"), self.kaldi.programs()) as workdir:
            lexicon.write(workdir)
            workdir.run("gmm-init-model-flat --dim=1 ctc.tree topo flat.mdl && copy-transition-model flat.mdl ctc.mdl")
            write_language_model(workdir, lexicon, training)
            write_graph(workdir, "ctc", context=0, has_durations=False)
            folder.mkdir(exist_ok=True)
            for name in FILES:
                shutil.move(workdir.folder / name, folder / name)


class TokenLexicon(Lexicon):
    """The phones are the network's tokens, and a pause is the delimiter."""

    def __init__(self, training: TrainingSet, alphabet: Alphabet) -> None:
        self.alphabet, given, spellings = alphabet, training.pronunciations, {}
        for word in vocabulary(training):
            listed = [tuple(each) for each in given.get(word, [])] if given else []
            if found := sorted(set(map(self._with_blanks, filter(None, listed or [alphabet.spelling(word)])))):
                spellings[word] = found
        super().__init__(spellings, sorted({token for own in spellings.values() for each in own for token in each}))

    def write(self, workdir: KaldiWorkdir) -> None:
        """With the tree, which gives each state its column of the frames."""
        super().write(workdir)
        columns, either = self.alphabet.columns, self.alphabet.width
        pause = (columns[self.alphabet.delimiter or self.alphabet.blank], either)
        states = [pause, *((columns[token], columns[self.alphabet.blank]) for token in self.phones for _ in PLACES)]
        leaves = (f"TE -1 2 ( CE {first} CE {second} )" for first, second in states)
        workdir.write(
            "ctc.tree",
            [f"ContextDependency 1 0 ToPdf TE 0 {len(states) + 1} ( NULL", *leaves, ") EndContextDependency"],
        )

    def states(self) -> Iterator[str]:
        yield "<State> 0 <PdfClass> 0 <Transition> 0 0.4 <Transition> 1 0.3 <Transition> 2 0.3 </State>"
        yield "<State> 1 <PdfClass> 1 <Transition> 1 0.5 <Transition> 2 0.5 </State>"
        yield "<State> 2 </State>"

    def costs_after(self, word: str) -> tuple[float, float]:
        is_delimited = self.alphabet.delimiter and not has_unspaced_script(word)
        return MISSED_DELIMITER_COST if is_delimited else 0, 0

    def _with_blanks(self, tokens: tuple[str, ...]) -> tuple[str, ...]:
        """CTC merges a repeated token unless a blank parts the two."""
        parted = [tokens[0]]
        for before, token in pairwise(tokens):
            parted += [self.alphabet.blank, token] if token == before else [token]
        return tuple(parted)
