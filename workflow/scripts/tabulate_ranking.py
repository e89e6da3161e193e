from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from emofuse.report.tables import write_table
from emofuse.systems.findings import read_findings

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_table(
        read_findings(snakemake.input.findings, "ranking"), snakemake.output.feature_ranking, snakemake.params.notes
    )
