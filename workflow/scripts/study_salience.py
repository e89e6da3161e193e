from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.report.tables import write_table
from emofuse.systems.words.salience_studies import ngram_orders, salient_words
from emofuse.systems.words.sources import read_tokens

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    sources = {
        name: read_tokens(design, path)
        for name, path in zip(snakemake.params.sources, snakemake.input.words, strict=True)
    }
    write_table(
        ngram_orders(design, sources, snakemake.params.salience),
        snakemake.output.ngram_orders,
        snakemake.params.notes,
    )
    write_table(salient_words(design, sources), snakemake.output.salient_words, snakemake.params.notes)
