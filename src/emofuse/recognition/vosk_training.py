"""Training an ordinary Vosk model folder on transcribed utterances."""

import shutil
from pathlib import Path

from emofuse.recognition.kaldi.data import write_utterances
from emofuse.recognition.kaldi.gmm import train_alignments, write_transcripts
from emofuse.recognition.kaldi.graph import write_graph, write_language_model
from emofuse.recognition.kaldi.lexicon import SILENCE, Lexicon
from emofuse.recognition.kaldi.network import train_network
from emofuse.recognition.kaldi.workshop import workshop
from emofuse.recognition.training_set import TrainingSet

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


def train_vosk_model(training: TrainingSet, folder: Path, programs: Path, seed: int) -> None:
    lexicon = Lexicon.of(training)
    with workshop(folder.with_name(f"{folder.name}.work"), programs) as shop:
        write_utterances(shop, training.utterances)
        write_transcripts(shop, lexicon, training.texts)
        aligner = train_alignments(shop, lexicon, training.utterances)
        train_network(shop, aligner, seed)
        write_language_model(shop, lexicon, training)
        write_graph(shop, aligner)
        most_active = min(max(ACTIVE_PER_WORD * len(lexicon.word_ids), FEWEST_ACTIVE), MOST_ACTIVE)
        shop.write("model.conf", [*DECODER_OPTIONS, f"--max-active={most_active}"])
        for made, place in LAYOUT.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(shop.folder / made, folder / place)
