"""The language model, and the decoding graph that joins it with the lexicon and the HMMs."""

from collections.abc import Iterable
from itertools import groupby

from emofuse.recognisers.kaldi.lexicon import Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.recognisers.training.arpa import arpa_lines
from emofuse.recognisers.training.training_set import SENTENCE_MARKS, Ngram, TrainingSet

ORDER = 3


def write_language_model(workdir: KaldiWorkdir, lexicon: Lexicon, training: TrainingSet) -> None:
    """Write `G.fst` and `lm.arpa`: Witten-Bell trigrams of the transcripts, mixed with the background's model."""
    background = "background.fst" if training.texts else "lm.fst"
    if training.background_texts:
        _estimate(workdir, lexicon, training.background_texts, background)
    if training.ngrams:
        _convert(workdir, lexicon, training.ngrams, "given.fst" if training.background_texts else background)
    if training.background_texts and training.ngrams:
        _mix(workdir, background, "given.fst", 0.5)
    if training.texts:
        _estimate(workdir, lexicon, training.texts, "lm.fst")
    if training.texts and (training.background_texts or training.ngrams):
        _mix(workdir, "lm.fst", background, training.background_weight)
    workdir.run("fstsymbols --isymbols=words.txt --osymbols=words.txt lm.fst | ngramprint --ARPA >lm.arpa")
    workdir.run("arpa2fst --disambig-symbol=#0 --read-symbol-table=words.txt lm.arpa G.fst")


def _estimate(workdir: KaldiWorkdir, lexicon: Lexicon, texts: Iterable[str], model: str) -> None:
    """A word outside the vocabulary breaks its sentence in two."""
    stretches = (
        words for text in texts for known, words in groupby(text.split(), lexicon.word_ids.__contains__) if known
    )
    workdir.write("lm.txt", (lexicon.numbered(" ".join(words)) for words in stretches))
    workdir.run(
        "farcompilestrings --fst_type=compact --symbols=numbers.txt --keep_symbols lm.txt"
        f" | ngramcount --order={ORDER} | ngrammake --method=witten_bell --backoff >{model}"
    )


def _convert(workdir: KaldiWorkdir, lexicon: Lexicon, ngrams: Iterable[Ngram], model: str) -> None:
    symbols = {word: str(number) for word, number in lexicon.word_ids.items()} | {each: each for each in SENTENCE_MARKS}
    known = [
        (" ".join(symbols[word] for word in words.split()), probability, backoff)
        for words, probability, backoff in ngrams
        if all(word in symbols for word in words.split())
    ]
    workdir.write("given.arpa", arpa_lines(known))
    workdir.run(
        f"ngramread --ARPA --renormalize_arpa --symbols=numbers.txt --epsilon_symbol='<eps>' given.arpa {model}"
    )


def _mix(workdir: KaldiWorkdir, model: str, other: str, share: float) -> None:
    weights = f"--alpha={1 - share} --beta={share}"
    workdir.run(f"ngrammerge --method=model_merge {weights} --normalize --ofile=mixed.fst {model} {other}")
    workdir.run(f"mv mixed.fst {model}")


def write_graph(workdir: KaldiWorkdir, model: str, context: int = 1, has_durations: bool = True) -> None:
    """Write `HCLG.fst`. `model` knows of `context` phones on each side. Without durations, transitions are free."""
    workdir.run(
        "fsttablecompose L_disambig.fst G.fst | fstdeterminizestar --use-log=true | fstminimizeencoded | fstpushspecial"
        f" | fstcomposecontext --context-size={2 * context + 1} --central-position={context}"
        " --read-disambig-syms=disambig.int contexts | fstarcsort --sort_type=ilabel >CLG.fst"
    )
    transitions, self_loops = (1, 0.1) if has_durations else (0, 0)
    workdir.run(
        f"make-h-transducer --transition-scale={transitions} --disambig-syms-out=marks.int contexts"
        f" {model}.tree {model}.mdl >H.fst"
    )
    workdir.run(
        "fsttablecompose H.fst CLG.fst | fstdeterminizestar --use-log=true | fstrmsymbols marks.int | fstrmepslocal"
        f" | fstminimizeencoded | add-self-loops --self-loop-scale={self_loops} --reorder=true {model}.mdl"
        " | fstconvert --fst_type=const >HCLG.fst"
    )
