"""Gaussian mixture HMMs. A model called NAME is the files NAME.mdl, NAME.tree and NAME.ali."""

import math
from collections.abc import Iterable, Sequence

from emofuse.corpus.shards import Record
from emofuse.recognisers.kaldi.data import MFCC_COUNT, spread_sample, utterance_key
from emofuse.recognisers.kaldi.lexicon import SILENCE, STATES, Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import report

MONOPHONE_PASSES, TRIPHONE_PASSES = 12, 8
MONOPHONE_SECONDS = 1800  # more teaches so small a model nothing
SECONDS_PER_LEAF, MOST_LEAVES = 3, 2000
GAUSSIANS_PER_LEAF = 5
ALIGNING = "--transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=10 --retry-beam=40"
LEAST_ALIGNED_SHARE = 0.5
IN_ORDER = "ark,s,cs"  # an archive that is looked up in its own order, which Kaldi then need not hold in memory


def write_transcripts(workdir: KaldiWorkdir, lexicon: Lexicon, texts: Iterable[str]) -> None:
    lexicon.write(workdir)
    workdir.write(
        "text.int", (f"{utterance_key(number)} {lexicon.numbered(text)}" for number, text in enumerate(texts))
    )


def train_alignments(workdir: KaldiWorkdir, lexicon: Lexicon, utterances: Sequence[Record]) -> str:
    """Train monophones and then triphones on the audio and transcripts in the folder. Return the model's name."""
    workdir.run("apply-cmvn-sliding --center --cmn-window=1000 ark:mfcc.ark ark:- | add-deltas ark:- ark:deltas.ark")

    report("training monophones")
    workdir.run(
        f"gmm-init-mono --shared-phones=sets.int --train-feats=ark:deltas.ark topo {3 * MFCC_COUNT} mono.mdl mono.tree"
    )
    share = MONOPHONE_SECONDS / sum(utterance["seconds"] for utterance in utterances)
    some = spread_sample(workdir.read("text.int"), math.ceil(share * len(utterances)))
    workdir.write("some.int", some)
    workdir.run("subset-feats --include=some.int ark:deltas.ark ark:some.ark")
    compile_graphs(workdir, "mono", "some.int")
    workdir.run("align-equal-compiled ark:graphs.ark ark:some.ark ark:mono.ali")
    refine(workdir, "mono", "some.ark", MONOPHONE_PASSES, realign_every=1)
    if len(some) < len(utterances):
        compile_graphs(workdir, "mono")
        align(workdir, "mono", "deltas.ark")

    report("training triphones")
    start_triphones(workdir, "tri", "deltas.ark", "mono", leaves_for(lexicon, utterances))
    refine(workdir, "tri", "deltas.ark", TRIPHONE_PASSES, realign_every=4)
    aligned = len(workdir.run("copy-int-vector ark:tri.ali ark,t:- | cut -d' ' -f1").split())
    if aligned < LEAST_ALIGNED_SHARE * len(utterances):
        raise InputError(
            f"Only {aligned} of {len(utterances)} utterances fit their transcripts. Do the two belong together?"
        )
    return "tri"


def leaves_for(lexicon: Lexicon, utterances: Sequence[Record]) -> int:
    seconds = sum(utterance["seconds"] for utterance in utterances)
    return max(STATES * lexicon.phone_count // 4 + STATES, min(int(seconds / SECONDS_PER_LEAF), MOST_LEAVES))


def start_triphones(workdir: KaldiWorkdir, name: str, features: str, aligner: str, leaves: int) -> None:
    """Grow a tree of tied states from an earlier model's alignments, with one Gaussian at each leaf."""
    workdir.run(
        f"acc-tree-stats --ci-phones={SILENCE} {aligner}.mdl ark:{features} {IN_ORDER}:{aligner}.ali tree.stats"
    )
    workdir.run("cluster-phones tree.stats sets.int questions.int && compile-questions topo questions.int questions")
    workdir.run(f"build-tree --max-leaves={leaves} tree.stats roots.int questions topo {name}.tree")
    workdir.run(f"gmm-init-model {name}.tree tree.stats topo {name}.mdl")
    workdir.run(f"convert-ali {aligner}.mdl {name}.mdl {name}.tree ark:{aligner}.ali ark:{name}.ali")
    compile_graphs(workdir, name)


def refine(workdir: KaldiWorkdir, name: str, features: str, passes: int, realign_every: int) -> None:
    """Viterbi training, with the Gaussians split a little more at each pass."""
    leaves = leaf_count(workdir, name)
    for number in range(1, passes + 1):
        gaussians = leaves + (GAUSSIANS_PER_LEAF - 1) * leaves * number // passes
        workdir.run(f"gmm-acc-stats-ali {name}.mdl ark:{features} {IN_ORDER}:{name}.ali stats")
        workdir.run(
            f"gmm-est --min-gaussian-occupancy=3 --power=0.25 --mix-up={gaussians} --write-occs={name}.occupancies"
            f" {name}.mdl stats {name}.mdl"
        )
        if number % realign_every == 0:
            align(workdir, name, features)


def align(workdir: KaldiWorkdir, name: str, features: str) -> None:
    workdir.run(f"gmm-align-compiled {ALIGNING} {name}.mdl ark:graphs.ark {IN_ORDER}:{features} ark:{name}.ali")


def leaf_count(workdir: KaldiWorkdir, name: str) -> int:
    return int(workdir.run(f"tree-info {name}.tree").split()[1])


def compile_graphs(workdir: KaldiWorkdir, name: str, words: str = "text.int") -> None:
    workdir.run(f"compile-train-graphs {name}.tree {name}.mdl L.fst ark:{words} ark:graphs.ark")
