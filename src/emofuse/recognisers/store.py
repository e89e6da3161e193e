"""Hypotheses as one table for each recogniser and beam."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.text.spelling import Spelling

SCHEMA = pa.schema(
    {"id": pa.string(), "text": pa.string(), "words": pa.list_(pa.string())}
    | dict.fromkeys(("confidences", "starts", "ends"), pa.list_(pa.float64()))
    | {"note": pa.string(), "written": pa.string()}
)


def write_hypotheses(path: str | Path, hypotheses: Iterable[Hypothesis], spelling: Spelling) -> None:
    """`written` keeps the recogniser's own spelling, and all else is normalised."""
    rows = []
    for hypothesis in sorted(hypotheses, key=lambda each: each.id):
        normalised = hypothesis.normalised(spelling)
        rows.append(vars(normalised) | {"text": " ".join(normalised.words), "written": " ".join(hypothesis.words)})
    parquet.write_table(pa.Table.from_pylist(rows, SCHEMA), path)
