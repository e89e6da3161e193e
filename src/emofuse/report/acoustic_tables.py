"""Tables of the acoustic experiments."""

import pandas as pd

from emofuse.evaluation.decisions import measure
from emofuse.evaluation.design import Design

SETTINGS = ["features", "cost", "gamma", "degree"]


def acoustic_tables(design: Design, decisions: pd.DataFrame, linguistic: list[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """`linguistic` holds the measures of the linguistic group, where the study has words."""
    keys = ["experiment", "variant"]
    decisions = decisions.astype(dict.fromkeys([*keys, "split"], str))
    # Each fold makes its own choice. The tables show the one that scored the most utterances.
    usual = decisions.value_counts([*keys, "split", *SETTINGS], dropna=False, sort=False).reset_index()
    usual = (
        usual.sort_values("count", ascending=False, kind="stable")
        .drop_duplicates([*keys, "split"])
        .drop(columns="count")
    )
    measured = usual.merge(measure(design, decisions, keys), how="right").sort_values("split", kind="stable")

    def table(experiment: str, name: str, unwanted: list[str]) -> pd.DataFrame:
        rows = measured[measured.experiment == experiment]
        return rows.drop(columns=["experiment", *unwanted]).rename(columns={"variant": name})

    return {
        "feature_groups": pd.concat([table("group", "group", SETTINGS[1:]), *linguistic]).sort_values(
            "split", kind="stable"
        ),
        "feature_count": table("count", "", ["variant", *SETTINGS[1:]]),
        "kernels": table("kernel", "kernel", []),
        "balancing": table("balancing", "balancing", SETTINGS),
    }
