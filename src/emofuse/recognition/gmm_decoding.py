"""Decoding with the papers' recogniser: first to lattices, and from those to words."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from emofuse.recognition.hypotheses import Hypothesis
from emofuse.recognition.kaldi import adaptation
from emofuse.recognition.kaldi.data import utterance_key, write_audio, write_speakers
from emofuse.recognition.kaldi.workshop import Workshop, workshop

ACOUSTIC_SCALE = 0.08
SEARCH = f"--min-active=1 --max-active=7000 --lattice-beam=6 --acoustic-scale={ACOUSTIC_SCALE} --allow-partial"


def decode_to_lattices(
    model: Path,
    recordings: Iterable[tuple[np.ndarray, int]],
    speakers: Sequence[object] | None,
    steps: str,
    beam: float,
    programs: Path,
    lattices: Path,
) -> None:
    """Each of the adaptation's `steps` learns from a pass over a sample of each speaker. Every pass is at `beam`.

    With no `speakers`, they are clustered.
    """
    with _workshop_with(model, lattices.with_suffix(".work"), programs) as shop:

        def search(acoustic_model: str, features: str) -> None:
            command = f"gmm-latgen-faster --beam={beam} {SEARCH} {acoustic_model}.mdl HCLG.fst {features}"
            shop.run(f"{command} ark:lattices.ark ark,t:heard.int", may_find_nothing=True)

        write_audio(shop, recordings)
        write_speakers(shop, adaptation.cluster_speakers(shop) if speakers is None else speakers)
        adaptation.write_projected(shop, "mfcc", adaptation.includes(steps, "cmvn"), "plain")
        acoustic_model, features = "plain", "plain"
        if adaptation.includes(steps, "vtln"):
            adaptation.write_adaptation_sample(shop, features)
            search(acoustic_model, "scp:sampled.scp")
            adaptation.write_warped(shop, "warped", "heard.int")
            acoustic_model, features = "warped", "warped"
        if adaptation.includes(steps, "fmllr"):
            adaptation.write_adaptation_sample(shop, features)
            search(acoustic_model, "scp:sampled.scp")
            if shop.read("heard.int"):
                adaptation.write_transformed(shop, acoustic_model, features, "lattices.ark", ACOUSTIC_SCALE)
                features = "transformed"
        search(acoustic_model, f"ark:{features}.ark")
        shutil.move(shop.folder / "lattices.ark", lattices)


def words_of_lattices(
    model: Path,
    lattices: Path,
    ids: Sequence[str],
    lm_weight: float,
    insertion_penalty: float,
    programs: Path,
    scratch: Path,
) -> list[Hypothesis]:
    """The words of least Bayes risk, each with its posterior as the confidence."""
    hypotheses = {utterance_key(number): Hypothesis(name) for number, name in enumerate(ids)}
    with _workshop_with(model, scratch, programs) as shop:
        (shop.folder / "lattices.ark").symlink_to(lattices.resolve())
        words = {number: word for word, number in map(str.split, shop.read("words.txt"))}
        ctm = shop.run(
            f"lattice-scale --inv-acoustic-scale={lm_weight} ark:lattices.ark ark:-"
            f" | lattice-add-penalty --word-ins-penalty={insertion_penalty} ark:- ark:-"
            " | lattice-prune --beam=6 ark:- ark:-"
            " | lattice-align-words word_boundary.int plain.mdl ark:- ark:- | lattice-to-ctm-conf ark:- -",
            may_find_nothing=True,
        )
    for key, _, start, length, word, confidence in map(str.split, ctm.splitlines()):
        hypotheses[key].add(words[word], float(confidence), float(start), float(start) + float(length))
    return list(hypotheses.values())


@contextmanager
def _workshop_with(model: Path, scratch: Path, programs: Path) -> Iterator[Workshop]:
    with workshop(scratch, programs) as shop:
        for file in model.iterdir():
            (shop.folder / file.name).symlink_to(file.resolve())
        yield shop
