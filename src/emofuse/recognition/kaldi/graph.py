"""The language model, and the decoding graph that joins it with the lexicon and the HMMs."""

from collections.abc import Iterable

from emofuse.recognition.kaldi.lexicon import Lexicon
from emofuse.recognition.kaldi.workshop import Workshop

ORDER = 3


def write_language_model(shop: Workshop, lexicon: Lexicon, texts: Iterable[str]) -> None:
    """Write `G.fst`, a Witten-Bell trigram model."""
    shop.write("lm.txt", map(lexicon.numbered, texts))
    shop.run(
        "farcompilestrings --fst_type=compact --symbols=numbers.txt --keep_symbols lm.txt"
        f" | ngramcount --order={ORDER} | ngrammake --method=witten_bell --backoff | ngramprint --ARPA >lm.arpa"
    )
    shop.run("arpa2fst --disambig-symbol=#0 --read-symbol-table=numbers.txt lm.arpa G.fst")


def write_graph(shop: Workshop, model: str) -> None:
    """Write `HCLG.fst` for the triphone model `model`."""
    shop.run(
        "fsttablecompose L_disambig.fst G.fst | fstdeterminizestar --use-log=true | fstminimizeencoded | fstpushspecial"
        " | fstcomposecontext --context-size=3 --central-position=1 --read-disambig-syms=disambig.int contexts"
        " | fstarcsort --sort_type=ilabel >CLG.fst"
    )
    shop.run(f"make-h-transducer --disambig-syms-out=marks.int contexts {model}.tree {model}.mdl >H.fst")
    shop.run(
        "fsttablecompose H.fst CLG.fst | fstdeterminizestar --use-log=true | fstrmsymbols marks.int | fstrmepslocal"
        f" | fstminimizeencoded | add-self-loops --self-loop-scale=0.1 --reorder=true {model}.mdl"
        " | fstconvert --fst_type=const >HCLG.fst"
    )
