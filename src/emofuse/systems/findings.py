"""One file for the few tables that a fit leaves for the report."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pandas as pd


def write_findings(path: str | Path, tables: Mapping[str, pd.DataFrame]) -> None:
    with ZipFile(path, "w") as archive:
        for title, table in tables.items():
            archive.writestr(ZipInfo(title), table.to_parquet(index=False))


def read_findings(paths: Iterable[str | Path], title: str) -> pd.DataFrame:
    parts = []
    for path in paths:
        with ZipFile(path) as archive:
            parts.append(pd.read_parquet(io.BytesIO(archive.read(title))))
    return pd.concat(parts, ignore_index=True)
