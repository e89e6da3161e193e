from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.corpus.shards import read_shard
from emofuse.jobs import logged
from emofuse.recognition.vosk_training import train_vosk_model

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    programs = Path(Path(snakemake.input.programs).read_text(encoding="utf-8"))
    train_vosk_model(
        read_shard(snakemake.input.utterances), Path(snakemake.output.model), programs, snakemake.params.seed
    )
