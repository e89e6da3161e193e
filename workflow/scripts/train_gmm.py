from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.gmm_training import train_gmm_model
from emofuse.recognition.kaldi.workshop import read_location
from emofuse.recognition.training_set import TrainingSet

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = read_location(snakemake.input.programs)
    background = next(map(Path, snakemake.input.background), None)
    train_gmm_model(TrainingSet.read(snakemake.input.training), background, Path(snakemake.output.model), programs)
