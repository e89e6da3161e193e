"""A table as people read it: rounded, with each interval beside its value and the notes said once."""

from dataclasses import dataclass

import pandas as pd

HEADINGS = {
    "uar": "UAR",
    "war": "WAR",
    "wa": "WA",
    "nce": "NCE",
    "oov": "OOV",
    "macro_f1": "macro-F1",
    "target_wa": "target WA",
    "words_wa": "words WA",
    "fused_wa": "fused WA",
}
PERCENTAGES = (
    "uar",
    "war",
    "macro_f1",
    "wa",
    "words_wa",
    "fused_wa",
    "difference",
    "substitutions",
    "deletions",
    "insertions",
    "false_alarms",
    "recall",
    "precision",
    "sure",
    "sure_right",
    "noted",
)


@dataclass(frozen=True)
class Display:
    headings: list[str]
    numeric: list[bool]
    rows: list[tuple[str, ...]]
    notes: list[str]


def for_display(table: pd.DataFrame) -> Display:
    sentences = (f"{sentence.rstrip('.')}." for note in table.get("note", []) if note for sentence in note.split(". "))
    table = table.rename(columns={"low": "difference_low", "high": "difference_high"})
    names = [name for name in table if name != "note" and not name.endswith(("_low", "_high"))]
    names = [name for name in names if table.empty or table[name].notna().any()]
    return Display(
        [HEADINGS.get(name, name.replace("_", " ")) for name in names],
        [pd.api.types.is_numeric_dtype(table[name]) for name in names],
        list(zip(*(_cells(table, name) for name in names), strict=True)),
        list(dict.fromkeys(sentences)),
    )


def with_interval(value: float, low: float, high: float) -> str:
    return f"{value:z.1f}" if pd.isna(low) else f"{value:z.1f} ({low:z.1f} to {high:z.1f})"


def _cells(table: pd.DataFrame, name: str) -> list[str]:
    if f"{name}_low" in table:
        return [
            with_interval(*row) for row in zip(table[name], table[f"{name}_low"], table[f"{name}_high"], strict=True)
        ]
    if not pd.api.types.is_numeric_dtype(table[name]):
        return list(table[name].fillna(""))
    return [
        "" if pd.isna(value) else f"{value:z.1f}" if name in PERCENTAGES else f"{round(value, 3):zg}"
        for value in table[name]
    ]
