"""The findings in plain sentences, each computed from the tables."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from emofuse.report.display import with_interval
from emofuse.study.names import CHOSEN, FINAL, REFERENCE, SIMULATED
from emofuse.systems.lineup import Lineup

SPLITS = {"dev": "In cross-validation on the training speakers", "test": "On the test split"}
SUBJECTS = {
    "acoustic": "The voice alone, by its acoustic features",
    "words": "The words alone",
    "final": "The final system, which is {final}",
}


def findings(tables: dict[str, pd.DataFrame], unit: str, lineup: Lineup) -> dict[str, list[str]]:
    """Sentences for each split, under its heading."""
    found = {}
    for split in tables["scores"].split.unique():
        own = {name: table[table.split == split] for name, table in tables.items() if "split" in table}
        chance = 100 / len(own["corpus"])
        found[SPLITS[split]] = [
            *_systems(own["scores"], chance, lineup),
            *_fusion(own["differences"]),
            *(_robustness(own["robustness"]) if "robustness" in own else ()),
            *(_references(own["word-classifiers"], chance) if "word-classifiers" in own else ()),
            *(
                _answer(row, tables.get("decoding-cost"), unit)
                for row in own.get("answer", pd.DataFrame()).itertuples()
                if row.verdict != "no beam" and (pd.notna(row.beam) or len(own["answer"]) == 1 or not row.against)
            ),
            *(
                _across(own["answer"], own.get("word-gain"), tables.get("decoding-cost"), unit)
                if "answer" in own
                else ()
            ),
            *(_gain(own["word-gain"]) if "word-gain" in own else ()),
        ]
    return found


def _uar(row: Any) -> str:
    return with_interval(row.uar, row.uar_low, row.uar_high)


def _systems(scores: pd.DataFrame, chance: float, lineup: Lineup) -> Iterator[str]:
    for row in scores[scores.system.isin([*SUBJECTS, *lineup.plain_voice])].itertuples():
        if pd.isna(row.uar_low):
            verdict = "With one speaker there is no interval."
        else:
            verdict = f"That is {'' if row.uar_low > chance else 'not shown to be '}above chance ({chance:.3g})."
        subject = SUBJECTS.get(row.system, f"The system {row.system}").format(final=lineup.final)
        yield f"{subject}: UAR {_uar(row)}. {verdict}"


def _fusion(differences: pd.DataFrame) -> Iterator[str]:
    for row in differences[differences.comparison == "fusion - acoustic"].itertuples():
        verdict = "helps" if row.low > 0 else "does harm" if row.high < 0 else "is not shown to help"
        change = with_interval(row.difference, row.low, row.high)
        yield f"Adding the words to the voice by rank fusion {verdict}: UAR changes by {change} points."


def _robustness(table: pd.DataFrame) -> Iterator[str]:
    if len(final := table[table.system == FINAL].set_index("condition").uar):
        yield (
            f"On a sample under simulated conditions, the final system has UAR {final.iloc[0]:.1f} on the clean audio, "
            f"and at worst {final.iloc[1:].min():.1f} ({final.iloc[1:].idxmin()})."
        )


def _references(classifiers: pd.DataFrame, chance: float) -> Iterator[str]:
    for row in classifiers[(classifiers.recogniser == REFERENCE) & (classifiers.classifier == CHOSEN)].itertuples():
        verdict = "tell the classes apart" if row.uar_low > chance else "are not shown to tell the classes apart"
        yield f"The words of the reference transcripts {verdict}: UAR {_uar(row)}."


def _answer(row: Any, costs: pd.DataFrame | None, unit: str) -> str:
    subject = "With simulated errors" if row.recogniser == SIMULATED else f"With the recogniser {row.recogniser}"
    reasons = {
        "no emotion shown in the words": "the words are not shown to carry the emotion",
        "too few speakers": f"the data are too few to show a loss of under {row.margin:g} points, or any loss",
        "only one beam": "there is only one beam",
    }
    if row.verdict in reasons:
        return f"{subject}, no required accuracy can be given: {reasons[row.verdict]}."
    facts = [f"a {unit} accuracy of {row.wa:.1f}%"] if pd.notna(row.wa) else []
    if costs is not None and pd.notna(row.beam):
        cost = costs[(costs.recogniser == row.recogniser) & (costs.beam == row.beam)].cpu_per_audio_hour.item()
        facts.append(f"beam {row.beam:g} ({cost:.0f} CPU seconds for an hour of audio)")
    further = " That is the lowest tried." if row.verdict == "every beam suffices" else " The next step down is not."
    claim = f"is shown to keep UAR within {row.margin:g} points of that at the top of the sweep"
    return f"{subject}, {' at '.join(facts)} {claim}.{further}"


def _across(answer: pd.DataFrame, gains: pd.DataFrame | None, costs: pd.DataFrame | None, unit: str) -> Iterator[str]:
    for system, subject in (("words", "For the words alone"), ("fused", "Fused with the voice")):
        tested = answer[answer[f"{system}_suffice"].notna()]
        if tested.empty:
            continue
        against, margin = tested.against.iloc[0], tested.margin.iloc[0]
        aim = f"within {margin:g} points of UAR of {'the references' if against == REFERENCE else against}"
        enough = tested.loc[tested[f"{system}_suffice"] == "yes", ["recogniser", f"{system}_beam", f"{system}_wa"]]
        enough.columns = ["recogniser", "least_beam", "least_wa"]
        if enough.empty:
            yield f"{subject}, no recogniser is shown to come {aim}."
            continue
        named = (
            _at_beam(row.recogniser, row.least_beam)
            + (f" ({unit} accuracy {row.least_wa:.1f}%)" if pd.notna(row.least_wa) else "")
            for row in enough.itertuples()
        )
        yield f"{subject}, these are shown to come {aim}: {', '.join(named)}.{_cheapest(enough, costs)}"
        if system == "fused" and gains is not None and not (gains.groupby("recogniser").tail(1).gain_low > 0).any():
            yield "That says little, since no words are shown to add to the voice: it may need no recogniser at all."


def _cheapest(enough: pd.DataFrame, costs: pd.DataFrame | None) -> str:
    """A recogniser that the study did not run has no cost, and one on a GPU has more than its CPU time."""
    if (
        costs is None
        or costs.on_gpu.any()
        or (known := costs.merge(enough, on="recogniser").query("~(beam < least_beam)")).empty
    ):
        return ""
    row = known.loc[known.cpu_per_audio_hour.idxmin()]
    return (
        f" The cheapest is {_at_beam(row.recogniser, row.beam)}, "
        f"at {row.cpu_per_audio_hour:.0f} CPU seconds for an hour of audio."
    )


def _at_beam(recogniser: str, beam: float) -> str:
    return recogniser if pd.isna(beam) else f"{recogniser} at beam {beam:g}"


def _gain(table: pd.DataFrame) -> Iterator[str]:
    """Of the first recogniser and of the references, since picking the largest gain would flatter."""
    for name in dict.fromkeys([table.recogniser.iloc[0], REFERENCE]):
        for row in table[table.recogniser == name].tail(1).itertuples():
            verdict = "help" if row.gain_low > 0 else "do harm" if row.gain_high < 0 else "are not shown to help"
            yield (
                f"Stacked with the voice, the words of {'the references' if name == REFERENCE else name} {verdict}: "
                f"UAR changes by {with_interval(row.gain, row.gain_low, row.gain_high)} points."
            )
