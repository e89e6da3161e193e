"""Tables of the fusion experiments."""

import pandas as pd

from emofuse.evaluation.decisions import MEASURES, decision_table, held_out_decisions, measure, speaker_counts
from emofuse.evaluation.design import Design
from emofuse.evaluation.intervals import paired_difference
from emofuse.evaluation.scores import SystemScores
from emofuse.report.answer import curves_of
from emofuse.report.word_tables import PLACE
from emofuse.study.names import CHOSEN


def fusion_tables(measured: pd.DataFrame, accuracy: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`fusion` has every word system at its widest beam; `fusion_by_beam` the chosen one at each beam."""
    measured = measured.merge(accuracy, how="left", on=PLACE).sort_values("split", kind="stable")
    widest = measured.beam == measured.groupby("recogniser").beam.transform("max")
    by_beam = (measured.classifier == CHOSEN) & (measured.method == "rank")
    return {
        "fusion": measured.loc[widest, ["recogniser", "classifier", "method", "split", *MEASURES, "nce"]],
        "fusion_by_beam": measured.loc[by_beam, [*PLACE, "wa", *MEASURES]],
    }


def gain_table(
    design: Design, stacked: dict[str, pd.DataFrame], voice: SystemScores, accuracy: pd.DataFrame
) -> pd.DataFrame:
    """The voice stacked with each source's words at each beam, and its paired gain over the `voice` alone."""
    decisions = decision_table(design, held_out_decisions(design, voice))
    alone = {names["split"]: counts for names, counts in speaker_counts(design, decisions, [])}
    gains = [
        (source, beam, split, *paired_difference(counts, alone[split]))
        for (source, split), curve in curves_of(design, stacked).items()
        for beam, counts in curve.items()
    ]
    table = pd.concat(measure(design, own, ["beam"]).assign(recogniser=source) for source, own in stacked.items())
    table = table.merge(pd.DataFrame(gains, columns=[*PLACE, "gain", "gain_low", "gain_high"]))
    table = table.merge(accuracy, how="left").sort_values("split", kind="stable")
    return table[[*PLACE, "wa", *MEASURES, "gain", "gain_low", "gain_high"]]
