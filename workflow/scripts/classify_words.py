from typing import TYPE_CHECKING

from emofuse.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import write_systems
from emofuse.linguistic.choice import classify_words
from emofuse.linguistic.classifiers import ngram_classifier
from emofuse.linguistic.sentence_classifier import cached_sentence_classifier
from emofuse.linguistic.sources import WordSource

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    references, errors = (next(iter(files), None) for files in (snakemake.input.references, snakemake.input.errors))
    source = WordSource.read(design, snakemake.params.beams, snakemake.input.hypotheses, references, errors)
    classifiers = {
        name: cached_sentence_classifier(snakemake.input.sentences)
        if name == "encoder"
        else ngram_classifier(name, snakemake.params.settings)
        for name in snakemake.params.classifiers
    }
    results = classify_words(design, source, classifiers)
    write_systems(snakemake.output.scores, design, results.systems)
    results.decisions.to_parquet(snakemake.output.decisions, index=False)
    results.choices.to_parquet(snakemake.output.choices, index=False)
