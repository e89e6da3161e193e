"""Gaussian mixture HMMs. A model called NAME is the files NAME.mdl, NAME.tree and NAME.ali."""

import math
from collections.abc import Iterable, Sequence

from emofuse.corpus.shards import Record
from emofuse.errors import InputError
from emofuse.jobs import report
from emofuse.recognition.kaldi.data import MFCC_COUNT, spread_sample, utterance_key
from emofuse.recognition.kaldi.lexicon import SILENCE, STATES, Lexicon
from emofuse.recognition.kaldi.workshop import Workshop

MONOPHONE_PASSES, TRIPHONE_PASSES = 12, 8
MONOPHONE_SECONDS = 1800  # more teaches so small a model nothing
SECONDS_PER_LEAF, MOST_LEAVES = 3, 2000
GAUSSIANS_PER_LEAF = 5
ALIGNING = "--transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=10 --retry-beam=40"
LEAST_ALIGNED_SHARE = 0.5
IN_ORDER = "ark,s,cs"  # an archive that is looked up in its own order, which Kaldi then need not hold in memory


def write_transcripts(shop: Workshop, lexicon: Lexicon, texts: Iterable[str]) -> None:
    lexicon.write(shop)
    shop.write("text.int", (f"{utterance_key(number)} {lexicon.numbered(text)}" for number, text in enumerate(texts)))


def train_alignments(shop: Workshop, lexicon: Lexicon, utterances: Sequence[Record]) -> str:
    """Train monophones and then triphones on the audio and transcripts in the workshop. Return the model's name."""
    shop.run("apply-cmvn-sliding --center --cmn-window=1000 ark:mfcc.ark ark:- | add-deltas ark:- ark:deltas.ark")

    report("training monophones")
    shop.run(
        f"gmm-init-mono --shared-phones=sets.int --train-feats=ark:deltas.ark topo {3 * MFCC_COUNT} mono.mdl mono.tree"
    )
    share = MONOPHONE_SECONDS / sum(utterance["seconds"] for utterance in utterances)
    some = spread_sample(shop.read("text.int"), math.ceil(share * len(utterances)))
    shop.write("some.int", some)
    shop.run("subset-feats --include=some.int ark:deltas.ark ark:some.ark")
    compile_graphs(shop, "mono", "some.int")
    shop.run("align-equal-compiled ark:graphs.ark ark:some.ark ark:mono.ali")
    refine(shop, "mono", "some.ark", MONOPHONE_PASSES, realign_every=1)
    if len(some) < len(utterances):
        compile_graphs(shop, "mono")
        align(shop, "mono", "deltas.ark")

    report("training triphones")
    start_triphones(shop, "tri", "deltas.ark", "mono", leaves_for(lexicon, utterances))
    refine(shop, "tri", "deltas.ark", TRIPHONE_PASSES, realign_every=4)
    aligned = len(shop.run("copy-int-vector ark:tri.ali ark,t:- | cut -d' ' -f1").split())
    if aligned < LEAST_ALIGNED_SHARE * len(utterances):
        raise InputError(
            f"Only {aligned} of {len(utterances)} utterances fit their transcripts. Do the two belong together?"
        )
    return "tri"


def leaves_for(lexicon: Lexicon, utterances: Sequence[Record]) -> int:
    seconds = sum(utterance["seconds"] for utterance in utterances)
    return max(STATES * lexicon.phone_count // 4 + STATES, min(int(seconds / SECONDS_PER_LEAF), MOST_LEAVES))


def start_triphones(shop: Workshop, name: str, features: str, aligner: str, leaves: int) -> None:
    """Grow a tree of tied states from an earlier model's alignments, with one Gaussian at each leaf."""
    shop.run(f"acc-tree-stats --ci-phones={SILENCE} {aligner}.mdl ark:{features} {IN_ORDER}:{aligner}.ali tree.stats")
    shop.run("cluster-phones tree.stats sets.int questions.int && compile-questions topo questions.int questions")
    shop.run(f"build-tree --max-leaves={leaves} tree.stats roots.int questions topo {name}.tree")
    shop.run(f"gmm-init-model {name}.tree tree.stats topo {name}.mdl")
    shop.run(f"convert-ali {aligner}.mdl {name}.mdl {name}.tree ark:{aligner}.ali ark:{name}.ali")
    compile_graphs(shop, name)


def refine(shop: Workshop, name: str, features: str, passes: int, realign_every: int) -> None:
    """Viterbi training, with the Gaussians split a little more at each pass."""
    leaves = leaf_count(shop, name)
    for number in range(1, passes + 1):
        gaussians = leaves + (GAUSSIANS_PER_LEAF - 1) * leaves * number // passes
        shop.run(f"gmm-acc-stats-ali {name}.mdl ark:{features} {IN_ORDER}:{name}.ali stats")
        shop.run(
            f"gmm-est --min-gaussian-occupancy=3 --power=0.25 --mix-up={gaussians} --write-occs={name}.occupancies"
            f" {name}.mdl stats {name}.mdl"
        )
        if number % realign_every == 0:
            align(shop, name, features)


def align(shop: Workshop, name: str, features: str) -> None:
    shop.run(f"gmm-align-compiled {ALIGNING} {name}.mdl ark:graphs.ark {IN_ORDER}:{features} ark:{name}.ali")


def leaf_count(shop: Workshop, name: str) -> int:
    return int(shop.run(f"tree-info {name}.tree").split()[1])


def compile_graphs(shop: Workshop, name: str, words: str = "text.int") -> None:
    shop.run(f"compile-train-graphs {name}.tree {name}.mdl L.fst ark:{words} ark:graphs.ark")
