from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import read_named_systems
from emofuse.report.acoustic_tables import acoustic_tables
from emofuse.report.tables import write_tables
from emofuse.systems.findings import read_findings
from emofuse.systems.fusion.early import GROUP

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    design = Design.read(snakemake.input.labels, snakemake.input.folds)
    decisions = read_findings(snakemake.input.findings, "experiments")
    linguistic = read_named_systems(snakemake.input.early, design)[GROUP] if snakemake.input.early else None
    tables = acoustic_tables(design, decisions, linguistic)
    write_tables(tables, snakemake.output, snakemake.params.notes)
