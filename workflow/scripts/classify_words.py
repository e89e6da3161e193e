from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import write_systems
from emofuse.runtime.plain import write_state
from emofuse.systems.words.choice import classify_words
from emofuse.systems.words.sources import WordSource

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    references, errors = (next(iter(files), None) for files in (snakemake.input.references, snakemake.input.errors))
    source = WordSource.read(design, snakemake.params.beams, snakemake.input.words, references, errors)
    classifiers = {name: each.with_embeddings(snakemake.input.sentences) for name, each in snakemake.params.classifiers}
    results = classify_words(design, source, classifiers, snakemake.params.kept)
    write_systems(snakemake.output.scores, design, results.systems)
    results.decisions.to_parquet(snakemake.output.decisions, index=False)
    results.choices.to_parquet(snakemake.output.choices, index=False)
    write_state(snakemake.output.state, results.fitted)
