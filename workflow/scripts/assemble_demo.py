from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.demo.assembly import assemble_corpus, write_training_list

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    assemble_corpus(map(Path, snakemake.input.study), Path(snakemake.output.corpus))
    folder = Path(snakemake.output.recogniser_corpus)
    write_training_list(
        assemble_corpus(map(Path, snakemake.input.recogniser), folder), folder, Path(snakemake.output.utterances)
    )
