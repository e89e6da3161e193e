"""Training the papers' recogniser: triphone GMMs on MFCCs after LDA, with VTLN, and MAP from a background."""

import json
import shutil
from pathlib import Path

from emofuse.jobs import report
from emofuse.recognition.kaldi import adaptation, gmm
from emofuse.recognition.kaldi.data import write_utterances
from emofuse.recognition.kaldi.graph import write_graph, write_language_model
from emofuse.recognition.kaldi.lexicon import SILENCE, Lexicon
from emofuse.recognition.kaldi.workshop import Workshop, workshop
from emofuse.recognition.training_set import TrainingSet

LDA_DIMENSIONS = 42
PASSES, WARPED_PASSES, MAP_PASSES = 12, 4, 2
MAP_WEIGHT = 15  # frames: how much a background Gaussian counts for against the corpus's own
# `plain` decodes unwarped speech and `warped` the rest. They share a tree, and so a graph.
ACOUSTIC_FILES = ("lda.mat", "plain.mdl", "plain.tree", "warped.mdl", "warped.tree")
DECODING_FILES = ("HCLG.fst", "L.fst", "words.txt", "word_boundary.int", "lm.arpa")


def train_gmm_model(training: TrainingSet, background: Path | None, folder: Path, programs: Path) -> None:
    """With a `background` model, adapt that; otherwise train from nothing.

    A model of normalised features serves every kind of adaptation from `cmvn` on.
    """
    phones = json.loads((background / "gmm.json").read_bytes())["phones"] if background else None
    lexicon = Lexicon.of(training, phones)
    with workshop(folder.with_name(f"{folder.name}.work"), programs) as shop:
        write_utterances(shop, training.utterances)
        gmm.write_transcripts(shop, lexicon, training.texts)
        if background:
            _adapt(shop, background, training.normalised)
        else:
            _train(shop, lexicon, training)
        write_language_model(shop, lexicon, training)
        write_graph(shop, "plain")
        folder.mkdir(exist_ok=True)
        for name in (*ACOUSTIC_FILES, *DECODING_FILES):
            if (shop.folder / name).exists():
                shutil.move(shop.folder / name, folder / name)
    (folder / "gmm.json").write_text(json.dumps({"phones": lexicon.phones}))


def _train(shop: Workshop, lexicon: Lexicon, training: TrainingSet) -> None:
    aligner = gmm.train_alignments(shop, lexicon, training.utterances)
    report("training after LDA")
    shop.run(
        f"ali-to-post ark:{aligner}.ali ark:- | weight-silence-post 0 {SILENCE} {aligner}.mdl ark:- ark:posteriors.ark"
    )
    spliced = adaptation.spliced(shop, "mfcc", training.normalised)
    shop.run(f"{spliced} | acc-lda {aligner}.mdl ark:- {gmm.IN_ORDER}:posteriors.ark lda.stats")
    shop.run(f"est-lda --dim={LDA_DIMENSIONS} lda.mat lda.stats")
    adaptation.write_projected(shop, "mfcc", training.normalised, "plain")
    gmm.start_triphones(shop, "plain", "plain.ark", aligner, gmm.leaves_for(lexicon, training.utterances))
    gmm.refine(shop, "plain", "plain.ark", PASSES, realign_every=4)
    if training.normalised:
        report("training with warped vocal tracts")
        # A model with many Gaussians has learnt its own speakers, and would find them all unwarped.
        shop.run("gmm-mixup --mix-down=1 plain.mdl plain.occupancies broad.mdl && cp plain.tree broad.tree")
        adaptation.write_warped(shop, "broad", "text.int")
        shop.run("for part in mdl tree ali; do cp plain.$part warped.$part; done")
        gmm.refine(shop, "warped", "warped.ark", WARPED_PASSES, realign_every=2)


def _adapt(shop: Workshop, background: Path, normalised: bool) -> None:
    report("adapting the background model")
    for name in ACOUSTIC_FILES:
        if (background / name).exists():
            shutil.copy(background / name, shop.folder)
    adaptation.write_projected(shop, "mfcc", normalised, "plain")
    gmm.compile_graphs(shop, "plain")
    models = ["plain"]
    if normalised:
        adaptation.write_warped(shop, "warped", "text.int")
        models.append("warped")
    for model in models:
        shop.run(f"cp {model}.mdl prior.mdl")
        for _ in range(MAP_PASSES):  # each pass aligns better, but starts from the same prior
            gmm.align(shop, model, f"{model}.ark")
            shop.run(f"gmm-acc-stats-ali prior.mdl ark:{model}.ark ark:{model}.ali stats")
            shop.run(f"gmm-est-map --mean-tau={MAP_WEIGHT} --update-flags=mw prior.mdl stats {model}.mdl")
