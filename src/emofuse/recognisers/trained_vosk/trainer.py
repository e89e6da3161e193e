"""Training an ordinary Vosk model folder on transcribed utterances."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from emofuse.recognisers.base import Trainer
from emofuse.recognisers.kaldi.data import write_utterances
from emofuse.recognisers.kaldi.gmm import train_alignments, write_transcripts
from emofuse.recognisers.kaldi.graph import write_graph, write_language_model
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.lexicon import SILENCE, Lexicon
from emofuse.recognisers.kaldi.workdir import kaldi_workdir
from emofuse.recognisers.trained_vosk.network import train_network
from emofuse.recognisers.training.training_set import TrainingSet
from emofuse.runtime.needs import Needs, Workload

DECODER_OPTIONS = (
    "--beam=13",
    "--min-active=200",
    "--lattice-beam=4",
    "--acoustic-scale=0.1",
    "--frame-subsampling-factor=1",
    f"--endpoint.silence-phones={SILENCE}",
)
# At a wide beam a small graph is active all over, which triples the time and gains no accuracy.
ACTIVE_PER_WORD, FEWEST_ACTIVE, MOST_ACTIVE = 5, 500, 7000
LAYOUT = {
    "network.mdl": "am/final.mdl",
    "mfcc.conf": "conf/mfcc.conf",
    "model.conf": "conf/model.conf",
    "HCLG.fst": "graph/HCLG.fst",
    "words.txt": "graph/words.txt",
    "lm.arpa": "lm.arpa",
    "word_boundary.int": "graph/phones/word_boundary.int",
}


@dataclass(frozen=True)
class VoskTrainer(Trainer):
    kind = "trained-vosk"

    kaldi: Kaldi
    seed: int

    def needs(self, workload: Workload) -> Needs:
        return Needs(600 + 400 * workload.hours, 2 + 15 * workload.hours)

    def train(self, training: TrainingSet, folder: Path) -> None:
        lexicon = Lexicon.of(training)
        with kaldi_workdir(folder.with_name(f"{folder.name}.work"), self.kaldi.programs()) as workdir:
            write_utterances(workdir, training.utterances)
            write_transcripts(workdir, lexicon, training.texts)
            aligner = train_alignments(workdir, lexicon, training.utterances)
            train_network(workdir, aligner, self.seed)
            write_language_model(workdir, lexicon, training)
            write_graph(workdir, aligner)
            most_active = min(max(ACTIVE_PER_WORD * len(lexicon.word_ids), FEWEST_ACTIVE), MOST_ACTIVE)
            workdir.write("model.conf", [*DECODER_OPTIONS, f"--max-active={most_active}"])
            for made, place in LAYOUT.items():
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(workdir.folder / made, folder / place)
