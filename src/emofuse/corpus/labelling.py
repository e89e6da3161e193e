"""Speakers, classes and splits, from the ways that people spell them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from emofuse.errors import listing, suggestion

MOST_CLASSES = 100
PAPERS_CLASSES = ("NEG", "IDL")
SPLIT_ROLES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing", "eval", "evaluation"], "test"),
}


def spelling_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def one_spelling(names: Iterable[str]) -> list[str]:
    """Names that differ only in case or spacing, each in its most common spelling."""
    names = list(names)
    chosen: dict[str, str] = {}
    for name, _ in sorted(Counter(names).items(), key=lambda counted: (-counted[1], counted[0])):
        chosen.setdefault(spelling_key(name), name)
    return [chosen[spelling_key(name)] for name in names]


def speaker_problems(utterances: pd.DataFrame) -> list[str]:
    """A spreadsheet drops leading zeros, and one person under two names would be on both sides of a fold."""
    first = utterances.drop_duplicates("speaker")
    first = first[first.speaker.str.fullmatch(r"\d+")]
    return [
        f"{group.place.iloc[-1]}: are the speakers {listing(group.speaker)} one person? "
        "Use one name, or two unlike ones."
        for _, group in first.groupby(first.speaker.str.lstrip("0"))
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
                problems.append(f"`corpus.classes` puts the label '{key}' in both {mapping[key]} and {name}.")
    spelt = [name.upper() if name.upper() in PAPERS_CLASSES else name for name in one_spelling(utterances.label)]
    own_names = {spelling_key(name): name for name in merged or spelt}
    mapping = {**own_names, **mapping, **dict.fromkeys(map(spelling_key, ignored))}
    for _, unknown in utterances[~keys.isin(mapping)].groupby(keys):
        label = unknown.label.iloc[0]
        problems.append(
            f"{unknown.place.iloc[0]}: the label '{label}' ({len(unknown)} in all) is under neither "
            f"`corpus.classes` nor `corpus.ignore`. {suggestion(label, mapping)}"
        )
    classes = keys.map(mapping)
    if classes.nunique() > MOST_CLASSES:
        problems.append(
            f"There are {classes.nunique()} classes, and the limit is {MOST_CLASSES}. Is `label` the right column?"
        )
    return classes


def is_test(utterances: pd.DataFrame, settings: dict[str, Any], problems: list[str]) -> pd.Series:
    """Which utterances are held out, by the study's test speakers or by the corpus's own splits."""
    speakers = utterances.speaker.map(spelling_key)
    named = [spelling_key(name) for name in settings["test_speakers"]]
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
    if len(shared) and not settings["accept_shared_speakers"]:
        problems.append(
            f"{shared.place.iloc[0]}: speakers are in both the training and the test split: {listing(shared.speaker)}. "
            "That flatters the test scores. To go on all the same, set `corpus.accept_shared_speakers: true`."
        )
    return test
