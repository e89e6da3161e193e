from pathlib import Path
from typing import TYPE_CHECKING

from emofuse.runtime.scripting import logged

from pyarrow import parquet

from emofuse.recognisers.store import write_hypotheses
from emofuse.runtime.jobs import costed

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    searched = list(zip(snakemake.params.decoders, map(Path, snakemake.input.found), strict=True))
    corpus = {Path(path).stem: parquet.read_table(path).to_pandas() for path in snakemake.input.tables}
    with costed(snakemake.output.cost, [*snakemake.input.costs, *snakemake.input.prepared_costs]):
        hypotheses = snakemake.params.recogniser.gather(float(snakemake.wildcards.beam), searched, corpus)
    write_hypotheses(snakemake.output.hypotheses, hypotheses, snakemake.params.spelling)
