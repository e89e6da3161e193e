"""Gaussian mixture HMMs. A model called NAME is the files NAME.mdl, NAME.tree and NAME.ali."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from emofuse.corpus.shards import Record
from emofuse.recognisers.kaldi.data import MFCC_COUNT, utterance_key
from emofuse.recognisers.kaldi.lexicon import SILENCE, STATES, Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import report

MONOPHONE_PASSES, TRIPHONE_PASSES = 16, 8
MONOPHONE_SECONDS = 1800  # more teaches so small a model nothing
FULL_RATES = 0.4, 0.92  # quantiles of letters a second. Slower clips hold other sounds, and faster ones are cut off.
SECONDS_PER_LEAF, LEAVES_PER_ROOT_SECOND, MOST_LEAVES = 3, 10, 2000
GAUSSIANS_PER_LEAF = 5
ALIGNING = "--transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=10 --retry-beam=40"
LEAST_ALIGNED_SHARE = 0.5
IN_ORDER = "ark,s,cs"  # an archive that is looked up in its own order, which Kaldi then need not hold in memory


def write_transcripts(workdir: KaldiWorkdir, lexicon: Lexicon, texts: Iterable[str]) -> None:
    """An utterance with a word that cannot be spelt is not learnt from."""
    lexicon.write(workdir)
    spelt = ((number, text) for number, text in enumerate(texts) if lexicon.word_ids.keys() >= set(text.split()))
    workdir.write("text.int", (f"{utterance_key(number)} {lexicon.numbered(text)}" for number, text in spelt))


def train_alignments(workdir: KaldiWorkdir, lexicon: Lexicon, utterances: Sequence[Record]) -> str:
    """Train monophones and then triphones on the audio and transcripts in the folder. Return the model's name."""
    workdir.run("apply-cmvn-sliding --center --cmn-window=1000 ark:mfcc.ark ark:- | add-deltas ark:- ark:deltas.ark")

    report("training monophones")
    workdir.run(
        f"gmm-init-mono --shared-phones=sets.int --train-feats=ark:deltas.ark topo {3 * MFCC_COUNT} mono.mdl mono.tree"
    )
    easy = set(map(utterance_key, easiest_to_align(utterances)))
    workdir.write("some.int", some := [line for line in workdir.read("text.int") if line.split()[0] in easy])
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


def easiest_to_align(utterances: Sequence[Record]) -> np.ndarray:
    """Where there is speech to spare, short utterances that their words fill, since an even split starts them right."""
    seconds, letters = np.transpose([(each["seconds"], len(each["text"])) for each in utterances])
    if seconds.sum() <= MONOPHONE_SECONDS:
        return np.arange(len(utterances))
    slow, fast = np.quantile(letters / seconds, FULL_RATES)
    by_length = np.argsort(seconds, kind="stable")
    full = by_length[((slow * seconds <= letters) & (letters <= fast * seconds))[by_length]]
    return full[np.cumsum(seconds[full]) <= MONOPHONE_SECONDS]


def leaves_for(lexicon: Lexicon, utterances: Sequence[Record]) -> int:
    seconds = sum(utterance["seconds"] for utterance in utterances)
    leaves = int(min(seconds / SECONDS_PER_LEAF, LEAVES_PER_ROOT_SECOND * seconds**0.5, MOST_LEAVES))
    return max(STATES * lexicon.phone_count // 4 + STATES, leaves)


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


def refine(
    workdir: KaldiWorkdir,
    name: str,
    features: str,
    passes: int,
    realign_every: int,
    before_pass: Callable[[int], None] = lambda number: None,
) -> None:
    """Viterbi training, with the Gaussians split a little more at each pass."""
    leaves = leaf_count(workdir, name)
    for number in range(1, passes + 1):
        before_pass(number)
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
