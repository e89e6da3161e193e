"""Tables of the corpus and of the headline systems."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emofuse.evaluation.decisions import measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import HELD_OUT, split_names
from emofuse.evaluation.intervals import uar_interval
from emofuse.evaluation.metrics import confusion, confusion_by_group, war
from emofuse.evaluation.outcomes import held_out_outcomes, nce_by_split
from emofuse.evaluation.scores import SystemScores
from emofuse.study.settings import PublishedScore

MOST_VALUES = 100  # a manifest column with more is a measurement or an id, not a grouping


def corpus_table(labels: pd.DataFrame, audio: pd.DataFrame) -> pd.DataFrame:
    table = labels.merge(audio[["id", "seconds"]], how="left", on="id").assign(split=split_names)
    return table.groupby(["split", "label"], as_index=False).agg(
        utterances=("id", "size"),
        speakers=("speaker", "nunique"),
        hours=("seconds", lambda part: part.sum(min_count=1) / 3600),
    )


def folds_table(folds: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Each fold's utterances, for making scores elsewhere."""
    held_out = folds.inner == HELD_OUT
    table = folds.assign(role=np.where(held_out, "held-out", "training"), inner=(folds.inner + 1.0).mask(held_out))
    return table.merge(labels, on="id", how="left")[["fold", "id", "speaker", "label", "role", "inner"]]


def system_tables(design: Design, systems: dict[str, SystemScores], details: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """scores, predictions, confusion and recalls. `details` has the corpus's further columns."""
    outcomes = {
        name: held_out_outcomes(design, system).sort_values(["split", "row"]) for name, system in systems.items()
    }
    every = pd.concat([part.assign(system=name) for name, part in outcomes.items()], ignore_index=True)
    every["id"] = design.ids[every.row]
    scores = measure(design, every, ["system"])
    nces = {name: nce_by_split(design, part) for name, part in outcomes.items()}
    scores["nce"] = [nces[name][split] for name, split in zip(scores.system, scores.split, strict=True)]
    return {
        "scores": scores,
        "predictions": _predictions(design, every),
        "confusion": _confusion(design, outcomes["final"]),
        "recalls": _recalls(design, every, design.aligned(details)),
    }


def _predictions(design: Design, outcomes: pd.DataFrame) -> pd.DataFrame:
    classes = np.array(design.classes)
    by_class = {f"{kind}{index}": f"{kind}_{name}" for kind in ("score", "p") for index, name in enumerate(classes)}
    named = outcomes.assign(
        speaker=design.speakers[outcomes.row],
        label=classes[design.labels[outcomes.row]],
        predicted=classes[outcomes.predicted],
    )
    return named[["system", "split", "id", "speaker", "label", "predicted", "confidence", "fold", *by_class]].rename(
        columns=by_class
    )


def _confusion(design: Design, outcomes: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for split, part in outcomes.groupby("split"):
        counts = confusion(design.labels[part.row], part.predicted.to_numpy(), len(design.classes))
        rows += [
            (split, design.classes[true], design.classes[guess], count)
            for (true, guess), count in np.ndenumerate(counts)
        ]
    return pd.DataFrame(rows, columns=["split", "label", "predicted", "count"])


def _recalls(design: Design, outcomes: pd.DataFrame, details: pd.DataFrame) -> pd.DataFrame:
    """Recall for each class, for each speaker and for each value of a further column."""
    groupings = {"label": np.array(design.classes)[design.labels], "speaker": design.speakers}
    groupings |= {
        name: column.to_numpy()
        for name, column in details.items()
        if column.nunique() <= MOST_VALUES and name not in groupings
    }
    speakers = pd.factorize(design.speakers, sort=True)[0]
    rows = []
    for (system, split), part in outcomes.groupby(["system", "split"], sort=False):
        own, predicted = part.row.to_numpy(), part.predicted.to_numpy()
        for column, values in groupings.items():
            for value, members in sorted(pd.Series(own).groupby(values[own]).indices.items()):
                counts = confusion_by_group(
                    design.labels[own[members]],
                    predicted[members],
                    len(design.classes),
                    speakers[own[members]],
                )
                recall, low, high = uar_interval(counts)
                pooled = counts.sum(axis=0)
                present = int(pooled.any(axis=1).sum())
                rows.append(
                    (
                        system,
                        split,
                        column,
                        value,
                        len(members),
                        present,
                        recall,
                        float(war(pooled)),
                        low,
                        high,
                    )
                )
    columns = [
        "system",
        "split",
        "column",
        "value",
        "utterances",
        "classes",
        "uar",
        "war",
        "uar_low",
        "uar_high",
    ]
    return pd.DataFrame(rows, columns=columns)


def published_table(scores: pd.DataFrame, published: Sequence[PublishedScore]) -> pd.DataFrame:
    own = scores.loc[scores.system != "final", ["system", "split", "uar", "war"]].assign(remark="This study")
    table = pd.concat([own, pd.DataFrame(map(vars, published))]).sort_values("split", kind="stable")
    return table.reindex(columns=["system", "split", "uar", "war", "source", "remark"]).fillna(
        {"source": "", "remark": ""}
    )
