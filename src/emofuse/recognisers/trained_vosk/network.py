"""A small time-delay network that learns a GMM's alignments. Vosk decodes networks only."""

from collections.abc import Iterator

import numpy as np

from emofuse.recognisers.kaldi.data import MFCC_COUNT
from emofuse.recognisers.kaldi.gmm import leaf_count
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir
from emofuse.runtime.jobs import report

LAYER_OFFSETS = ((-2, -1, 0, 1, 2), (-2, 0, 2), (-4, 0, 4))  # the frames that each layer joins
WIDTH = 192
LEARNING_RATES = (0.003, 0.002, 0.001, 0.0003)  # one for each epoch
FRAMES_PER_EXAMPLE = 32
EXAMPLES_PER_BATCH = 16


def train_network(workdir: KaldiWorkdir, aligner: str, seed: int) -> None:
    """Write `network.mdl`, which takes the plain MFCCs and shares the aligner's tree."""
    leaves = leaf_count(workdir, aligner)
    context = sum(max(offsets) for offsets in LAYER_OFFSETS)
    seed %= 2**30  # Kaldi's seeds are signed 32-bit numbers
    workdir.write("network.config", _layers(leaves))
    workdir.run(f"nnet3-init --srand={seed} network.config network.raw")
    workdir.run(f"ali-to-pdf {aligner}.mdl ark:{aligner}.ali ark:targets.ark")
    examples = _write_examples(workdir, leaves, context)
    random = np.random.default_rng(seed)
    for epoch, rate in enumerate(LEARNING_RATES, start=1):
        report(f"training the network, epoch {epoch} of {len(LEARNING_RATES)}")
        workdir.run(f"nnet3-copy --learning-rate={rate} network.raw last.raw")
        workdir.write("shuffled.scp", random.permutation(examples))
        workdir.run(
            f"nnet3-merge-egs --minibatch-size=1:{EXAMPLES_PER_BATCH} scp:shuffled.scp ark:-"
            " | nnet3-train --use-gpu=no last.raw ark:- network.raw"
        )
    workdir.run(f"analyze-counts --binary=false --counts-dim={leaves} ark:targets.ark priors")
    workdir.run(f"nnet3-am-init {aligner}.mdl network.raw - | nnet3-am-adjust-priors - priors network.mdl")


def _write_examples(workdir: KaldiWorkdir, leaves: int, context: int) -> list[str]:
    """Cut the utterances into examples, and return a script line for each.

    Kaldi shuffles, and std leftover frames, at random whatever its seed. So it is given only
    stretches that divide evenly: each utterance's head, and one more example that ends with it.
    """
    workdir.run("copy-feats ark:mfcc.ark ark,scp:frames.ark,frames.scp")
    places = dict(line.split() for line in workdir.read("frames.scp"))
    stretches, targets = [], []
    for key, *states in map(str.split, workdir.run("copy-int-vector ark:targets.ark ark,t:-").splitlines()):
        head = len(states) // FRAMES_PER_EXAMPLE * FRAMES_PER_EXAMPLE
        for start, end in sorted({(0, head), (len(states) - FRAMES_PER_EXAMPLE, len(states))}) if head else ():
            stretches.append(f"{key}-{start:06d} {places[key]}[{start}:{end - 1}]")
            targets.append(f"{key}-{start:06d} {' '.join(states[start:end])}")
    workdir.write("stretches.scp", stretches)
    workdir.write("stretches.txt", targets)
    workdir.run(
        f"ali-to-post ark:stretches.txt ark:- | nnet3-get-egs --num-pdfs={leaves} --left-context={context}"
        f" --right-context={context} --num-frames={FRAMES_PER_EXAMPLE} scp:stretches.scp ark,s,cs:-"
        " ark,scp:examples.ark,examples.scp"
    )
    return workdir.read("examples.scp")


def _layers(leaves: int) -> Iterator[str]:
    def node(name: str, source: str, settings: str) -> Iterator[str]:
        yield f"component name={name} type={settings}"
        yield f"component-node name={name} component={name} input={source}"

    affine = "NaturalGradientAffineComponent input-dim={} output-dim={} max-change={}"
    yield f"input-node name=input dim={MFCC_COUNT}"
    yield from node("norm0", "input", f"BatchNormComponent dim={MFCC_COUNT}")
    for layer, offsets in enumerate(LAYER_OFFSETS, start=1):
        joined = ",".join(f"Offset(norm{layer - 1},{offset})" for offset in offsets)
        inputs = len(offsets) * (MFCC_COUNT if layer == 1 else WIDTH)
        yield from node(f"affine{layer}", f"Append({joined})", affine.format(inputs, WIDTH, 0.75))
        yield from node(f"relu{layer}", f"affine{layer}", f"RectifiedLinearComponent dim={WIDTH}")
        yield from node(f"norm{layer}", f"relu{layer}", f"BatchNormComponent dim={WIDTH}")
    yield from node("scores", f"norm{len(LAYER_OFFSETS)}", affine.format(WIDTH, leaves, 1.5))
    yield from node("softmax", "scores", f"LogSoftmaxComponent dim={leaves}")
    yield "output-node name=output input=softmax objective=linear"
