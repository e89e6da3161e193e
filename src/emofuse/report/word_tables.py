"""Tables of the recognisers and of the word classifiers."""

import pandas as pd

from emofuse.evaluation.decisions import MEASURES, measure
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import split_names
from emofuse.recognisers.pilot import BeamChoice
from emofuse.study.names import CHOSEN, NO_BEAM, REFERENCE, SIMULATED
from emofuse.text.spelling import Spelling, has_unspaced_script

PLACE = ["recogniser", "beam", "split"]
ERRORS = ["substitutions", "deletions", "insertions"]
ERRORS_LISTED = 15


def accuracy_table(errors: dict[str, pd.DataFrame], labels: pd.DataFrame, with_reference: bool) -> pd.DataFrame:
    """WA and each kind of error, in percent of the reference words, for each recogniser, beam and split."""
    splits = labels[["id"]].assign(split=split_names(labels))
    parts = []
    for name, counted in errors.items():
        sums = counted.merge(splits, on="id").groupby(["beam", "split"], as_index=False)[["words", *ERRORS]].sum()
        shares = 100 * sums[ERRORS].div(sums.words.where(sums.words > 0), axis=0)
        parts.append(
            sums[["beam", "split"]].assign(recogniser=name, wa=100 - shares.sum(axis=1, skipna=False)).join(shares)
        )
    if with_reference:
        perfect = {"recogniser": REFERENCE, "beam": NO_BEAM, "wa": 100.0} | dict.fromkeys(ERRORS, 0.0)
        parts.append(pd.DataFrame({"split": sorted(splits.split.unique())}).assign(**perfect))
    types = {"recogniser": str, "beam": float, "split": str} | dict.fromkeys(["wa", *ERRORS], float)
    return (pd.concat(parts) if parts else pd.DataFrame(columns=list(types)))[list(types)].astype(types)


def pilot_table(choices: dict[str, BeamChoice]) -> pd.DataFrame:
    rows = [
        (name, beam, dict(choice.tried).get(beam), "yes" if beam in choice.beams else "no")
        for name, choice in choices.items()
        for beam in sorted({*choice.beams, *dict(choice.tried)})
    ]
    return pd.DataFrame(rows, columns=["recogniser", "beam", "wa", "swept"]).astype({"wa": float})


def gap_table(widest: dict[str, pd.DataFrame], labels: pd.DataFrame) -> pd.DataFrame:
    """How many utterances have no words, and how many had some withheld, from each source's widest beam."""
    rows = []
    for name, words in widest.items():
        joined = labels.merge(words, on="id")
        gaps = pd.DataFrame({"empty": joined.text == "", "withheld": joined.get("note", "") != ""})
        rows.append(gaps.groupby(split_names(joined)).sum().reset_index().assign(recogniser=name))
    return pd.concat(rows)


def word_tables(
    design: Design, decisions: dict[str, pd.DataFrame], accuracy: pd.DataFrame, gaps: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """sweep, words_by_beam, word_classifiers and recognisers, from each source's decisions."""
    measured = pd.concat(
        measure(design, table, ["classifier", "beam", "training"])
        .sort_values(["split", "beam"], kind="stable")
        .assign(recogniser=name)
        for name, table in decisions.items()
    ).merge(accuracy, how="left", on=PLACE)
    sweep = measured[measured.classifier != CHOSEN]
    widest = measured[
        (measured.beam == measured.groupby("recogniser").beam.transform("max")) & (measured.training == "matched")
    ]
    papers_rows = widest[widest.classifier == ("salience" if "salience" in set(widest.classifier) else CHOSEN)]
    return {
        "sweep": sweep[[*PLACE, "wa", "classifier", "training", *MEASURES]],
        "words_by_beam": measured.loc[measured.classifier == CHOSEN, [*PLACE, "wa", *ERRORS, *MEASURES]],
        "word_classifiers": widest[[*PLACE, "wa", "classifier", *MEASURES]],
        "recognisers": papers_rows[[*PLACE, "wa", *ERRORS, "classifier", *MEASURES]].merge(gaps, how="left"),
    }


def common_errors(mistakes: dict[str, pd.DataFrame], labels: pd.DataFrame) -> pd.DataFrame:
    """The commonest errors of each kind, from each source's errors at its widest beam."""
    if not mistakes:
        return pd.DataFrame(columns=["recogniser", "kind", "reference", "hypothesis", "count"])
    every = pd.concat(mistakes, names=["recogniser"]).reset_index("recogniser")
    counted = (
        every[every.id.isin(labels.id)].value_counts(["recogniser", "kind", "reference", "hypothesis"]).reset_index()
    )
    counted = counted.sort_values(["kind", "count", "reference", "hypothesis"], ascending=[False, False, True, True])
    listed = counted.groupby(["recogniser", "kind"]).head(ERRORS_LISTED)
    return listed.sort_values("recogniser", key=lambda names: names.map(list(mistakes).index), kind="stable")


def spelling_notes(
    mistakes: dict[str, pd.DataFrame], references: pd.Series, spelling: Spelling, unit: str
) -> list[str]:
    """What a reader must know of how words were counted."""
    with_digits = [
        name
        for name, errors in mistakes.items()
        if name != SIMULATED and (errors.reference.str.contains(r"\d") != errors.hypothesis.str.contains(r"\d")).any()
    ]
    notes = []
    if with_digits and spelling.numbers and not spelling.spells_numbers:
        cause = (
            f"no number words are known for '{spelling.language}'"
            if spelling.language
            else "`text.language` is not set"
        )
        notes.append(f"A number in digits counts as an error against the same number in words, since {cause}.")
    if unit == "word" and spelling.split_unspaced and has_unspaced_script(" ".join(references)):
        notes.append("In a script without spaces, each character counts as a word.")
    return notes
