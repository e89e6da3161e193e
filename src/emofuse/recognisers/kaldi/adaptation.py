"""Features that are adapted to each speaker: CMN and CVN, VTLN and fMLLR. None of it sees an emotion label."""

from collections import defaultdict

import numpy as np

from emofuse.recognisers.kaldi.data import spread_sample
from emofuse.recognisers.kaldi.gmm import ALIGNING
from emofuse.recognisers.kaldi.lexicon import SILENCE
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir

STEPS = ("none", "cmvn", "vtln", "fmllr")  # each includes those before it
SPLICE = "splice-feats --left-context=4 --right-context=4"
WARPING = "compute-mfcc-feats --config=mfcc.conf --vtln-high=6400"
WARPS = (0.84, 0.88, 0.92, 0.96, 1.0, 1.04, 1.08, 1.12, 1.16)
UTTERANCES_FOR_A_WARP, UTTERANCES_TO_ADAPT_ON = 15, 60  # of each speaker
SECONDS_PER_CLUSTER = 60


def includes(adaptation: str, step: str) -> bool:
    return STEPS.index(adaptation) >= STEPS.index(step)


def spliced(workdir: KaldiWorkdir, mfcc: str, normalised: bool) -> str:
    """A pipeline that prints the archive `mfcc` with its neighbouring frames, normalised by speaker or not."""
    if not normalised:
        return f"{SPLICE} ark:{mfcc}.ark ark:-"
    workdir.run(f"copy-feats ark:{mfcc}.ark ark,scp:indexed.ark,indexed.scp")
    workdir.run("compute-cmvn-stats --spk2utt=ark:spk2utt scp:indexed.scp ark:cmvn.ark")
    return f"apply-cmvn --norm-vars --utt2spk=ark:utt2spk ark:cmvn.ark ark:{mfcc}.ark ark:- | {SPLICE} ark:- ark:-"


def write_projected(workdir: KaldiWorkdir, mfcc: str, normalised: bool, output: str) -> None:
    """The features that the models take: spliced, then projected by `lda.mat`."""
    workdir.run(
        f"{spliced(workdir, mfcc, normalised)} | transform-feats lda.mat ark:- ark,scp:{output}.ark,{output}.scp"
    )


def write_adaptation_sample(workdir: KaldiWorkdir, features: str) -> None:
    """Write `sampled.scp`, the part of `features` that adaptation learns from, and `sampled.spk2utt`."""
    chosen = {speaker: spread_sample(keys, UTTERANCES_TO_ADAPT_ON) for speaker, keys in _speakers(workdir).items()}
    workdir.write("sampled.spk2utt", (f"{speaker} {' '.join(keys)}" for speaker, keys in chosen.items()))
    wanted = {key for keys in chosen.values() for key in keys}
    workdir.write("sampled.scp", (line for line in workdir.read(f"{features}.scp") if line.split()[0] in wanted))


def write_warped(workdir: KaldiWorkdir, model: str, words: str) -> None:
    """Write `warped.ark`: each speaker with the vocal tract warp under which `words` fit `model` best."""
    spoken = dict(line.split(maxsplit=1) for line in workdir.read(words) if len(line.split()) > 1)
    speakers = _speakers(workdir)
    sample = {
        key for keys in speakers.values() for key in [key for key in keys if key in spoken][:UTTERANCES_FOR_A_WARP]
    }
    costs = _alignment_costs(workdir, model, {key: spoken[key] for key in sorted(sample)}) if sample else {}
    warps = {}
    for speaker, keys in speakers.items():
        # Only utterances that align under every warp can compare them.
        rows = [costs[key] for key in keys if len(costs.get(key, ())) == len(WARPS)]
        warps[speaker] = WARPS[np.argmin(np.sum(rows, axis=0))] if rows else 1.0
    workdir.write("warps", (f"{speaker} {warp}" for speaker, warp in warps.items()))
    workdir.run(f"{WARPING} --vtln-map=ark:warps --utt2spk=ark:utt2spk scp:audio.scp ark:trial.ark")
    write_projected(workdir, "trial", True, "warped")


def write_transformed(workdir: KaldiWorkdir, model: str, features: str, lattices: str, acoustic_scale: float) -> None:
    """Write `transformed.ark`, with an fMLLR transform for each speaker from their sample's `lattices`."""
    workdir.run(
        f"lattice-to-post --acoustic-scale={acoustic_scale} ark:{lattices} ark:-"
        f" | weight-silence-post 0.01 {SILENCE} {model}.mdl ark:- ark:posteriors.ark"
    )
    workdir.run(
        f"gmm-est-fmllr --spk2utt=ark:sampled.spk2utt {model}.mdl scp:sampled.scp ark:posteriors.ark ark:fmllr.ark"
    )
    workdir.run(f"transform-feats --utt2spk=ark:utt2spk ark:fmllr.ark ark:{features}.ark ark:transformed.ark")


def cluster_speakers(workdir: KaldiWorkdir) -> list[int]:
    """A made-up speaker for each utterance, by Ward's clustering of its cepstral means and standard deviations."""
    from scipy.cluster import hierarchy  # slow to import, and seldom needed

    printed = workdir.run("compute-cmvn-stats ark:mfcc.ark ark,t:-")
    stats = np.array([block.partition("[")[2].split() for block in printed.split("]")[:-1]], float)
    sums, squares = np.split(stats, 2, axis=1)
    frames = sums[:, -1:]
    means = sums[:, :-1] / frames
    voices = np.hstack([means, np.sqrt(np.maximum(squares[:, :-1] / frames - means**2, 0))])
    count = round(frames.sum() / 100 / SECONDS_PER_CLUSTER)
    if count < 2 or len(voices) < 2:
        return [0] * len(voices)
    return list(hierarchy.fcluster(hierarchy.ward(voices / (voices.std(axis=0) + 1e-9)), count, "maxclust"))


def _speakers(workdir: KaldiWorkdir) -> dict[str, list[str]]:
    return {speaker: keys for speaker, *keys in map(str.split, workdir.read("spk2utt"))}


def _alignment_costs(workdir: KaldiWorkdir, model: str, spoken: dict[str, str]) -> dict[str, list[float]]:
    workdir.write("sample.int", (f"{key} {words}" for key, words in spoken.items()))
    workdir.write("sample.scp", (line for line in workdir.read("audio.scp") if line.split()[0] in spoken))
    workdir.run(f"compile-train-graphs {model}.tree {model}.mdl L.fst ark:sample.int ark:sample.graphs")
    costs = defaultdict(list)
    for warp in WARPS:
        workdir.run(f"{WARPING} --vtln-warp={warp} scp:sample.scp ark:trial.ark")
        write_projected(workdir, "trial", True, "warped")
        aligning = f"gmm-align-compiled {ALIGNING} {model}.mdl ark:sample.graphs ark:warped.ark ark:trial.ali ark,t:-"
        for key, likelihood in map(str.split, workdir.run(aligning, may_find_nothing=True).splitlines()):
            costs[key].append(-float(likelihood))
    return costs
