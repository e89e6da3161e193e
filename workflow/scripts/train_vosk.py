from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.kaldi.workshop import read_location
from emofuse.recognition.training_set import TrainingSet
from emofuse.recognition.vosk_training import train_vosk_model

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = read_location(snakemake.input.programs)
    train_vosk_model(
        TrainingSet.read(snakemake.input.training), Path(snakemake.output.model), programs, snakemake.params.seed
    )
