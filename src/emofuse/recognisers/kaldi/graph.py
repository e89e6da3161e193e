"""The language model, and the decoding graph that joins it with the lexicon and the HMMs."""

from collections.abc import Iterable
from itertools import groupby

from emofuse.recognisers.kaldi.lexicon import Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.recognisers.training.training_set import TrainingSet

ORDER = 3


def write_language_model(workdir: KaldiWorkdir, lexicon: Lexicon, training: TrainingSet) -> None:
    """Write `G.fst` and `lm.arpa`: Witten-Bell trigrams of the transcripts, mixed with the background's."""
    _estimate(workdir, lexicon, training.texts, "lm.fst")
    if training.background_texts:
        _estimate(workdir, lexicon, training.background_texts, "background.fst")
        weights = f"--alpha={1 - training.background_weight} --beta={training.background_weight}"
        workdir.run(f"ngrammerge --method=model_merge {weights} --normalize --ofile=mixed.fst lm.fst background.fst")
        workdir.run("mv mixed.fst lm.fst")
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


def write_graph(workdir: KaldiWorkdir, model: str) -> None:
    """Write `HCLG.fst` for the triphone model `model`."""
    workdir.run(
        "fsttablecompose L_disambig.fst G.fst | fstdeterminizestar --use-log=true | fstminimizeencoded | fstpushspecial"
        " | fstcomposecontext --context-size=3 --central-position=1 --read-disambig-syms=disambig.int contexts"
        " | fstarcsort --sort_type=ilabel >CLG.fst"
    )
    workdir.run(f"make-h-transducer --disambig-syms-out=marks.int contexts {model}.tree {model}.mdl >H.fst")
    workdir.run(
        "fsttablecompose H.fst CLG.fst | fstdeterminizestar --use-log=true | fstrmsymbols marks.int | fstrmepslocal"
        f" | fstminimizeencoded | add-self-loops --self-loop-scale=0.1 --reorder=true {model}.mdl"
        " | fstconvert --fst_type=const >HCLG.fst"
    )
