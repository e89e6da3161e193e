"""Words, phones and the transducer between them. Letters serve as phones unless there is a lexicon."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Self

from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.recognisers.training.training_set import SENTENCE_MARKS, TrainingSet

SILENCE = 1
# Each phone comes in four forms, by its place in the word. That is how word times are found.
PLACES = ("begin", "internal", "end", "singleton")
STATES = 3
BACKGROUND_WORDS = 20_000
PAUSE_COST = -math.log(0.5)


def letters(word: str) -> tuple[str, ...]:
    """Hangul syllables are taken apart, since a few dozen jamo spell all 11,172 of them."""
    return tuple(
        "".join(
            unicodedata.normalize("NFD", sign) if "\uac00" <= sign <= "\ud7a3" else sign for sign in word if sign != "'"
        )
    )


def vocabulary(training: TrainingSet) -> set[str]:
    """The words of the transcripts and of a given language model, and the commonest of the background text."""
    written = Counter(word for text in training.background_texts for word in text.split())
    modelled = {words for words, *_ in training.ngrams if " " not in words} - SENTENCE_MARKS
    return training.words | modelled | {word for word, _ in written.most_common(BACKGROUND_WORDS)}


class Lexicon:
    def __init__(self, spellings: dict[str, list[tuple[str, ...]]], phones: list[str]) -> None:
        self.phones = phones
        self.entries = [(word, spelling) for word in sorted(spellings) for spelling in spellings[word]]
        self.word_ids = {word: number for number, word in enumerate(sorted(spellings), start=1)}
        self._first_form = {phone: SILENCE + 1 + len(PLACES) * number for number, phone in enumerate(phones)}
        self.phone_count = SILENCE + len(PLACES) * len(phones)

    @classmethod
    def of(cls, training: TrainingSet, phones: list[str] | None = None) -> Self:
        """The vocabulary, spelt in `phones` or in those that are spoken.

        A phone that the acoustic model never hears is left out of a spelling.
        """
        given = training.pronunciations

        def spell(word: str) -> list[tuple[str, ...]]:
            return [letters(word)] if given is None else [tuple(each) for each in given.get(word, [])]

        phones = phones or sorted({phone for word in training.words for spelling in spell(word) for phone in spelling})
        heard, spellings = set(phones), {}
        for word in vocabulary(training):
            known = {tuple(phone for phone in spelling if phone in heard) for spelling in spell(word)} - {()}
            if known:
                spellings[word] = sorted(known)
        return cls(spellings, phones)

    def numbered(self, text: str) -> str:
        return " ".join(str(self.word_ids[word]) for word in text.split() if word in self.word_ids)

    def write(self, workdir: KaldiWorkdir) -> None:
        """Write the symbol tables, the topology, the phone sets and both lexicon transducers."""
        for name, words in (("words.txt", self.word_ids), ("numbers.txt", self.word_ids.values())):
            symbols = ["<eps>", *words, "#0", "<s>", "</s>"]
            workdir.write(name, (f"{symbol} {number}" for number, symbol in enumerate(symbols)))
        forms = [range(first, first + len(PLACES)) for first in self._first_form.values()]
        sets = [str(SILENCE), *(" ".join(map(str, phone)) for phone in forms)]
        workdir.write("sets.int", sets)
        workdir.write("roots.int", (f"shared split {phones}" for phones in sets))
        places = (f"{form} {place}" for phone in forms for form, place in zip(phone, PLACES, strict=True))
        workdir.write("word_boundary.int", [f"{SILENCE} nonword", *places])
        workdir.write("topo", self._topology())
        most_alike = max(Counter(spelling for _, spelling in self.entries).values())
        workdir.write("disambig.int", range(self.phone_count + 1, self.phone_count + most_alike + 2))
        for name, marked in (("L", False), ("L_disambig", True)):
            workdir.write(f"{name}.txt", self._arcs(marked))
            workdir.run(f"fstcompile {name}.txt | fstarcsort --sort_type=olabel >{name}.fst")

    def states(self) -> Iterator[str]:
        """Of each phone's HMM."""
        for state in range(STATES):
            yield f"<State> {state} <PdfClass> {state} <Transition> {state} 0.75 <Transition> {state + 1} 0.25 </State>"
        yield f"<State> {STATES} </State>"

    def costs_after(self, word: str) -> tuple[float, float]:
        """Of going straight on, and of a pause."""
        return PAUSE_COST, PAUSE_COST

    def _topology(self) -> Iterator[str]:
        yield "<Topology> <TopologyEntry> <ForPhones>"
        yield from map(str, range(1, self.phone_count + 1))
        yield "</ForPhones>"
        yield from self.states()
        yield "</TopologyEntry> </Topology>"

    def _arcs(self, marked: bool) -> Iterator[str]:
        """`marked` adds the symbols that tell homophones, and the language model's back-off, apart."""
        start, between_words, pause = range(3)
        backoff_phone, backoff_word = self.phone_count + 1, len(self.word_ids) + 1
        yield f"{start} {between_words} 0 0 {PAUSE_COST}"
        yield f"{start} {pause} 0 0 {PAUSE_COST}"
        yield f"{pause} {between_words} {SILENCE} 0"
        if marked:
            yield f"{between_words} {between_words} {backoff_phone} {backoff_word}"
        alike, seen = Counter(spelling for _, spelling in self.entries), Counter[tuple[str, ...]]()
        last_state = pause
        for word, spelling in self.entries:
            seen[spelling] += 1
            labels = self._forms(spelling)
            if marked and alike[spelling] > 1:
                labels.append(backoff_phone + seen[spelling])
            state, output = between_words, self.word_ids[word]
            for label in labels[:-1]:
                last_state += 1
                yield f"{state} {last_state} {label} {output}"
                state, output = last_state, 0
            for after, cost in zip((between_words, pause), self.costs_after(word), strict=True):
                yield f"{state} {after} {labels[-1]} {output} {cost}"
        yield str(between_words)

    def _forms(self, spelling: tuple[str, ...]) -> list[int]:
        places = ["singleton"] if len(spelling) == 1 else ["begin", *["internal"] * (len(spelling) - 2), "end"]
        return [self._first_form[phone] + PLACES.index(place) for phone, place in zip(spelling, places, strict=True)]
