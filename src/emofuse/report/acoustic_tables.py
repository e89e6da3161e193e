"""Tables of the acoustic experiments."""

import pandas as pd

from emofuse.evaluation.decisions import decision_table, held_out_decisions, measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.scores import SystemScores
from emofuse.systems.fusion.early import GROUP, linguistic_names

SETTINGS = ["features", "cost", "gamma", "degree"]


def acoustic_tables(
    design: Design, decisions: pd.DataFrame, linguistic: SystemScores | None
) -> dict[str, pd.DataFrame]:
    """`linguistic` is the SVM on that group alone, where the study has words."""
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

    groups = [table("group", "group", SETTINGS[1:])]
    if linguistic:
        names = {"group": GROUP, "features": len(linguistic_names(len(design.classes)))}
        alone = decision_table(design, held_out_decisions(design, linguistic, **names))
        groups.append(measure(design, alone, list(names)))
    return {
        "feature_groups": pd.concat(groups).sort_values("split", kind="stable"),
        "feature_count": table("count", "", ["variant", *SETTINGS[1:]]),
        "kernels": table("kernel", "kernel", []),
        "balancing": table("balancing", "balancing", SETTINGS),
    }
