"""Training the papers' recogniser: triphone GMMs on MFCCs after LDA and MLLT, with VTLN, and MAP from a background."""

import json
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from emofuse.recognisers.base import Trainer
from emofuse.recognisers.kaldi import adaptation, gmm
from emofuse.recognisers.kaldi.data import write_utterances
from emofuse.recognisers.kaldi.graph import write_graph, write_language_model
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.lexicon import SILENCE, Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir, kaldi_workdir
from emofuse.recognisers.training.training_set import TrainingSet
from emofuse.runtime.jobs import report
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload

LDA_DIMENSIONS = 42
PASSES, WARPED_PASSES, MAP_PASSES = 12, 4, 2
MLLT_PASSES = (2, 4, 7)
MAP_WEIGHT = 15  # frames: how much a background Gaussian counts for against the corpus's own
# `plain` decodes unwarped speech and `warped` the rest. They share a tree, and so a graph.
ACOUSTIC_FILES = ("lda.mat", "plain.mdl", "plain.tree", "warped.mdl", "warped.tree")
DECODING_FILES = ("HCLG.fst", "L.fst", "words.txt", "word_boundary.int", "lm.arpa")


@dataclass(frozen=True)
class GmmTrainer(Trainer):
    kind = "gmm"

    kaldi: Kaldi
    normalised: bool  # by speaker; such a model serves every kind of adaptation from `cmvn` on
    background: ModelFolder | None = None  # to adapt, in place of training from nothing

    def needs(self, workload: Workload) -> Needs:
        return Needs(400 + 60 * workload.hours, 1 + 2 * workload.hours)

    def train(self, training: TrainingSet, folder: Path) -> None:
        background = self.background.location if self.background else None
        phones = json.loads((background / "gmm.json").read_bytes())["phones"] if background else None
        lexicon = Lexicon.of(training, phones)
        with kaldi_workdir(folder.with_name(f"{folder.name}.work"), self.kaldi.programs()) as workdir:
            write_utterances(workdir, training.utterances)
            gmm.write_transcripts(workdir, lexicon, training.texts)
            if background:
                _adapt(workdir, background, self.normalised)
            else:
                _train(workdir, lexicon, training, self.normalised)
            write_language_model(workdir, lexicon, training)
            write_graph(workdir, "plain")
            folder.mkdir(exist_ok=True)
            for name in (*ACOUSTIC_FILES, *DECODING_FILES):
                if (workdir.folder / name).exists():
                    shutil.move(workdir.folder / name, folder / name)
        (folder / "gmm.json").write_text(json.dumps({"phones": lexicon.phones}))


def _train(workdir: KaldiWorkdir, lexicon: Lexicon, training: TrainingSet, normalised: bool) -> None:
    aligner = gmm.train_alignments(workdir, lexicon, training.utterances)
    report("training after LDA")
    _write_speech_posteriors(workdir, aligner)
    spliced = adaptation.spliced(workdir, "mfcc", normalised)
    workdir.run(f"{spliced} | acc-lda {aligner}.mdl ark:- {gmm.IN_ORDER}:posteriors.ark lda.stats")
    workdir.run(f"est-lda --dim={LDA_DIMENSIONS} lda.mat lda.stats")
    adaptation.write_projected(workdir, "mfcc", normalised, "plain")
    gmm.start_triphones(workdir, "plain", "plain.ark", aligner, gmm.leaves_for(lexicon, training.utterances))
    gmm.refine(
        workdir, "plain", "plain.ark", PASSES, realign_every=4, before_pass=partial(_rotate, workdir, normalised)
    )
    if normalised:
        report("training with warped vocal tracts")
        # A model with many Gaussians has learnt its own speakers, and would find them all unwarped.
        workdir.run("gmm-mixup --mix-down=1 plain.mdl plain.occupancies broad.mdl && cp plain.tree broad.tree")
        adaptation.write_warped(workdir, "broad", "text.int")
        workdir.run("for part in mdl tree ali; do cp plain.$part warped.$part; done")
        gmm.refine(workdir, "warped", "warped.ark", WARPED_PASSES, realign_every=2)


def _rotate(workdir: KaldiWorkdir, normalised: bool, number: int) -> None:
    """MLLT: turn the features so that diagonal covariances fit them better."""
    if number in MLLT_PASSES:
        _write_speech_posteriors(workdir, "plain")
        workdir.run(f"gmm-acc-mllt --rand-prune=4 plain.mdl ark:plain.ark {gmm.IN_ORDER}:posteriors.ark mllt.stats")
        workdir.run("est-mllt mllt.mat mllt.stats && gmm-transform-means mllt.mat plain.mdl plain.mdl")
        workdir.run("compose-transforms mllt.mat lda.mat lda.mat")
        adaptation.write_projected(workdir, "mfcc", normalised, "plain")


def _write_speech_posteriors(workdir: KaldiWorkdir, model: str) -> None:
    workdir.run(
        f"ali-to-post ark:{model}.ali ark:- | weight-silence-post 0 {SILENCE} {model}.mdl ark:- ark:posteriors.ark"
    )


def _adapt(workdir: KaldiWorkdir, background: Path, normalised: bool) -> None:
    report("adapting the background model")
    for name in ACOUSTIC_FILES:
        if (background / name).exists():
            shutil.copy(background / name, workdir.folder)
    adaptation.write_projected(workdir, "mfcc", normalised, "plain")
    gmm.compile_graphs(workdir, "plain")
    models = ["plain"]
    if normalised:
        adaptation.write_warped(workdir, "warped", "text.int")
        models.append("warped")
    for model in models:
        workdir.run(f"cp {model}.mdl prior.mdl")
        for _ in range(MAP_PASSES):  # each pass aligns better, but starts from the same prior
            gmm.align(workdir, model, f"{model}.ark")
            workdir.run(f"gmm-acc-stats-ali prior.mdl ark:{model}.ark ark:{model}.ali stats")
            workdir.run(f"gmm-est-map --mean-tau={MAP_WEIGHT} --update-flags=mw prior.mdl stats {model}.mdl")
