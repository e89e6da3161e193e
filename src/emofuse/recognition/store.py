"""Hypotheses as one table for each recogniser and beam."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

SCHEMA = pa.schema(
    {"id": pa.string(), "text": pa.string(), "words": pa.list_(pa.string())}
    | dict.fromkeys(("confidences", "starts", "ends"), pa.list_(pa.float64()))
    | {"note": pa.string()}
)


def write_hypotheses(path: str | Path, hypotheses: Iterable[dict[str, Any]]) -> None:
    rows = sorted((row | {"text": " ".join(row["words"])} for row in hypotheses), key=lambda row: row["id"])
    parquet.write_table(pa.Table.from_pylist(rows, SCHEMA), path)


def gather_decoded(shards: Iterable[str | Path], hypotheses: str | Path, cost: str | Path) -> None:
    """The CPU time goes in a file of its own, since it alone differs from run to run."""
    decoded = [json.loads(Path(shard).read_bytes()) for shard in shards]
    write_hypotheses(hypotheses, (row for shard in decoded for row in shard["hypotheses"]))
    Path(cost).write_text(json.dumps({"cpu_seconds": sum(shard["cpu_seconds"] for shard in decoded)}))
