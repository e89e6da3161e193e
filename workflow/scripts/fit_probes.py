from typing import TYPE_CHECKING

from emofuse.scripting import logged

import pandas as pd

from emofuse.embeddings.probe import fit_probe
from emofuse.embeddings.store import embeddings_of, read_embeddings
from emofuse.evaluation.design import Design
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import to_table
from emofuse.jobs import progress
from emofuse.study.systems import NORMALISED

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    embeddings = embeddings_of(design.ids, *read_embeddings(snakemake.input.embeddings))
    if snakemake.wildcards.system.endswith(NORMALISED):
        embeddings = normalised_by_speaker(embeddings, design.speakers)
    fitted = {fold.name: fit_probe(embeddings, design, fold) for fold in progress(list(design.folds.values()), "folds")}
    to_table(design, {name: scores for name, (_, scores) in fitted.items()}).to_parquet(
        snakemake.output.scores, index=False
    )
    choices = [
        (name, f"{probe.first_layer} to {probe.last_layer}", probe.penalty) for name, (probe, _) in fitted.items()
    ]
    pd.DataFrame(choices, columns=["fold", "layers", "penalty"]).to_parquet(snakemake.output.choices, index=False)
