from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.recognition.kaldi.install import install_kaldi

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    kaldi = snakemake.params.kaldi
    programs = kaldi["own"] or install_kaldi(Path(kaldi["environment"]))
    Path(snakemake.output.programs).write_text(str(programs), encoding="utf-8")
