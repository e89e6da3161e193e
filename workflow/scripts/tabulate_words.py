from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.report.tables import Notes, write_tables
from emofuse.report.word_tables import accuracy_table, common_errors, gap_table, spelling_notes, word_tables
from emofuse.study.names import REFERENCE

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    decisions = dict(zip(snakemake.params.sources, map(pd.read_parquet, snakemake.input.decisions), strict=True))
    labels = pd.read_parquet(snakemake.input.labels)
    errors = {Path(path).stem: pd.read_parquet(path) for path in snakemake.input.errors}
    accuracy = accuracy_table(errors, labels, with_reference=REFERENCE in decisions)
    accuracy.to_parquet(snakemake.output.accuracy, index=False)
    widest = dict(zip(snakemake.params.sources, map(pd.read_parquet, snakemake.input.widest), strict=True))
    tables = word_tables(design, decisions, accuracy, gap_table(widest, labels))
    mistakes = {Path(path).parent.name: pd.read_parquet(path) for path in snakemake.input.mistakes}
    tables["common_errors"] = common_errors(mistakes, labels)
    references, spelling = pd.read_parquet(snakemake.input.transcripts).text, snakemake.params.spelling
    notes = (*snakemake.params.notes.study, *spelling_notes(mistakes, references, spelling, snakemake.params.unit))
    write_tables(tables, snakemake.output, Notes(notes))
