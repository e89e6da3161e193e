"""Tables of the fusion experiments."""

import pandas as pd

from emofuse.evaluation.decisions import MEASURES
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
