"""Classes, speakers and splits, from the ways that people spell them."""

import re
from collections.abc import Iterator

import pandas as pd

from emofuse.corpus.cells import SPLIT_ROLES
from emofuse.corpus.names import near_miss, one_spelling, spelling_key
from emofuse.runtime.errors import listing, suggestion
from emofuse.study.settings import TrainingCorpus

MOST_CLASSES = 100
MOST_CODES = 12  # more numbers than this among the labels are a scale, not codes for classes
PAPERS_CLASSES = ("NEG", "IDL")
ALL_OTHERS = "all other labels"
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)")


def zero_problems(utterances: pd.DataFrame, column: str, one: str) -> list[str]:
    """A spreadsheet drops leading zeros, and one person under two names would be on both sides of a fold."""
    first = utterances.dropna(subset=column).drop_duplicates(column)
    keys = first[column].map(spelling_key).astype(str)
    numbered = keys.str.fullmatch(r"\d+")
    return [
        f"{group.place.iloc[-1]}: are the {column}{'es' if column == 'class' else 's'} {listing(group[column])} {one}? "
        "Use one name, or two unlike ones."
        for _, group in first[numbered].groupby(keys[numbered].str.lstrip("0"))
        if len(group) > 1
    ]


def classes_of(
    utterances: pd.DataFrame, merged: dict[str, list[str]], ignored: list[str], problems: list[str]
) -> pd.Series:
    """Each utterance's class, missing where its label is ignored. `merged` has the labels of each class."""
    keys = utterances.label.map(spelling_key)
    mapping: dict[str, str | None] = {}
    for name, labels in merged.items():
        for key in map(spelling_key, labels):
            if mapping.setdefault(key, name) != name:
                problems.append(f"`corpus.classes` puts '{key}' in both {mapping[key]} and {name}.")
    spelt = [name.upper() if name.upper() in PAPERS_CLASSES else name for name in one_spelling(utterances.label)]
    named = {spelling_key(name): name for name in merged} | mapping | dict.fromkeys(map(spelling_key, ignored))
    unnamed = {spelling_key(name): name for name in spelt if spelling_key(name) not in named}
    if ALL_OTHERS not in named and _are_ratings(list(unnamed), coded=not merged):
        problems.append(_ratings_problem(utterances.place[keys.isin(unnamed)].iloc[0], list(unnamed)))
        return pd.Series(None, keys.index, dtype=str)
    problems += _near_misses(merged, ignored, set(keys), unnamed)
    if merged and ALL_OTHERS not in named:
        for _, unknown in utterances[keys.isin(unnamed)].groupby(keys):
            label = unknown.label.iloc[0]
            problems.append(
                f"{unknown.place.iloc[0]}: the label '{label}' ({len(unknown)} in all) is under neither "
                f"`corpus.classes` nor `corpus.ignore`. {suggestion(label, named)}"
            )
    classes = keys.map((dict.fromkeys(unnamed, named.get(ALL_OTHERS)) if merged else unnamed) | named)
    if classes.nunique() > MOST_CLASSES:
        problems.append(
            f"There are {classes.nunique()} classes, and the limit is {MOST_CLASSES}. Is `label` the right column?"
        )
    return classes


def unmatched_labels(merged: dict[str, list[str]], ignored: list[str], keys: set[str]) -> Iterator[tuple[str, str]]:
    """Each setting, and a name in it that no utterance has. A class that lists no labels stands for its own name."""
    for setting, names in [*(("classes", labels or [name]) for name, labels in merged.items()), ("ignore", ignored)]:
        yield from ((setting, name) for name in names if spelling_key(name) not in {*keys, ALL_OTHERS})


def _near_misses(
    merged: dict[str, list[str]], ignored: list[str], keys: set[str], unnamed: dict[str, str]
) -> list[str]:
    return [
        f"`corpus.{setting}` names '{name}', which no utterance has. Did you mean '{unnamed[nearest]}'?"
        for setting, name in unmatched_labels(merged, ignored, keys)
        if (nearest := near_miss(spelling_key(name), unnamed))
    ]


def _are_ratings(keys: list[str], coded: bool) -> bool:
    """A few whole numbers can be `coded` classes."""
    numbers = [key for key in keys if NUMBER.fullmatch(key)]
    if len(numbers) < 3 or len(numbers) < 0.9 * len(keys):
        return False
    return not coded or len(numbers) > MOST_CODES or any(re.search("[.,]", key) for key in numbers)


def _ratings_problem(place: str, keys: list[str]) -> str:
    numbers = sorted(float(key.replace(",", ".")) for key in keys if NUMBER.fullmatch(key))
    return (
        f"{place}: the labels are numeric ratings ({len(numbers)} values from {numbers[0]:g} to {numbers[-1]:g}), "
        "and a study needs classes. Add a column that cuts them into classes, such as low and high, and name it "
        "under `corpus.columns`. Or list the values of each class, as in "
        f"`corpus.classes: {{high: [4, 5], low: {ALL_OTHERS}}}`."
    )


def is_test(utterances: pd.DataFrame, settings: TrainingCorpus, problems: list[str]) -> pd.Series:
    """Which utterances are held out, by the study's test speakers or by the corpus's own splits."""
    speakers = utterances.speaker.map(spelling_key)
    named = [spelling_key(name) for name in settings.test_speakers]
    known = set(speakers)
    problems += [
        f"`corpus.test_speakers` names '{name}', who is not in the corpus. {suggestion(name, known)}"
        for name in named
        if name not in known
    ]
    if not utterances.split.any():
        return speakers.isin(named)
    roles = utterances.split.map(spelling_key).map(SPLIT_ROLES)
    for row in utterances[roles.isna()].drop_duplicates("split").itertuples():
        problems.append(f"{row.place}: the split '{row.split}' is not train, dev or test.")
    present = set(roles)
    test = roles == ("dev" if "train" in present and "test" not in present else "test")
    if named and not test.equals(speakers.isin(named)):
        problems.append("`corpus.test_speakers` and the corpus's `split` column disagree. Keep one of them.")
    shared = utterances[test & speakers.isin(speakers[~test])].drop_duplicates("speaker")
    if len(shared) and not settings.accept_shared_speakers:
        problems.append(
            f"{shared.place.iloc[0]}: speakers are in both the training and the test split: {listing(shared.speaker)}. "
            "That flatters the test scores. To go on all the same, set `corpus.accept_shared_speakers: true`."
        )
    return test
