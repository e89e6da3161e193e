from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_by_folder, read_named_systems, read_systems
from emofuse.study.names import ACOUSTIC
from emofuse.systems.fusion.comparison import compare_fusions, stacked_by_beam

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    voice = read_by_folder(snakemake.input.voice, design)
    words = read_systems([snakemake.input.words], design, ["classifier", "beam"])
    early = read_named_systems(snakemake.input.early, design)["early"] if snakemake.input.early else None
    measures = compare_fusions(design, voice[ACOUSTIC], words, early, snakemake.params.seed)
    measures.assign(recogniser=snakemake.wildcards.source).to_parquet(snakemake.output.measures, index=False)
    stacked_by_beam(design, list(voice.values()), words).to_parquet(snakemake.output.stacked, index=False)
