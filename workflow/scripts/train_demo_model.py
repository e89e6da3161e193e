from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.recognisers.trained_vosk.trainer import VoskTrainer
from emofuse.recognisers.training.training_set import TrainingSet

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    trainer = VoskTrainer(snakemake.params.kaldi, snakemake.params.seed)
    trainer.train(TrainingSet.read(snakemake.input.training), Path(snakemake.output.model))
