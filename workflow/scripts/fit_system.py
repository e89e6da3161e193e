from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import to_table
from emofuse.runtime.plain import write_state
from emofuse.systems.findings import write_findings
from emofuse.systems.fitting import fit_system, read_features

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    features = read_features(snakemake.params.system, snakemake.input.features, design)
    fits = fit_system(snakemake.params.system, features, design, snakemake.params.folds, snakemake.params.kept)
    to_table(design, fits.scores).to_parquet(snakemake.output.scores, index=False)
    write_findings(snakemake.output.findings, fits.tables)
    write_state(snakemake.output.state, fits.fitted)
