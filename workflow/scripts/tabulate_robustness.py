from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

import pandas as pd

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.robustness import CONDITIONS_NOTE, Sample, robustness_table
from emofuse.report.tables import Notes, write_table
from emofuse.runtime.plain import read_state
from emofuse.study.names import WORDS
from emofuse.systems.fitting import fitted_by_fold
from emofuse.systems.limits import Limits
from emofuse.systems.words.base import FittedWords

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    files, given = snakemake.input, snakemake.params
    sample, degraded = Sample.of(design, given.ids), {}
    for name, system in given.lineup.voice.items():
        if sample.can_score(system):
            states = [path for path in files.states if Path(path).parent.name == name]
            fitted = fitted_by_fold(system, states, files.training, design, list(sample.positions))
            degraded[name] = sample.voice_scores(system, fitted, files.features)
    heard = [
        each for decoder, found in zip(given.decoders, files.found, strict=True) for each in decoder.read(Path(found))
    ]
    for state in files.words:
        degraded[WORDS] = sample.word_scores(read_state(state, dict[str, FittedWords]), heard, given.spelling)
    table = robustness_table(sample, given.lineup, read_named_systems([files.scores], design), degraded)
    accuracy = sample.word_accuracy(heard, pd.read_parquet(files.transcripts), given.spelling, given.unit)
    table.insert(4, "wa", table.condition.map(accuracy))
    for state in files.limits:
        table = table.join(
            sample.verdicts(
                read_state(state, Limits), given.profiling.extractor, files.features, given.profiling.telephone
            ),
            on="condition",
        )
    write_table(table, snakemake.output.robustness, Notes((*given.notes.study, CONDITIONS_NOTE), given.notes.by_system))
