"""Utterances that nothing can be learnt from: silent clips, blank rows and copies. Each gets its reason."""

import pandas as pd

from emofuse.audio.levels import FAINTEST_SPEECH_DB, LEAST_SWING_DB

UNDER_TYPICAL_DB = 15


def silent_clips(utterances: pd.DataFrame) -> pd.Series:
    """Steady, and faint in itself or beside the corpus's other clips."""
    faint = (utterances.peak_db < FAINTEST_SPEECH_DB) | (
        utterances.peak_db < utterances.peak_db.quantile(0.75) - UNDER_TYPICAL_DB
    )
    return _reasons(faint & (utterances.swing_db <= LEAST_SWING_DB), "the audio is silent")


def blank_rows(utterances: pd.DataFrame) -> pd.Series:
    """Where there is audio, it is used whatever the transcript."""
    return _reasons(utterances.path.isna() & (utterances.text.fillna("") == ""), "the transcript has no words")


def copies(utterances: pd.DataFrame, problems: list[str]) -> pd.Series:
    """Of clips with the same samples, the first is kept if all agree on speaker, class and split. Otherwise none is.

    Those that disagree are among the problems, unless their corpus has `skip_unreadable`.
    """
    repeated = utterances[utterances.digest.notna() & utterances.digest.duplicated(keep=False)]
    reasons = pd.Series(None, utterances.index, dtype=str)
    for _, group in repeated.sort_values("id").groupby("digest"):
        first = group.iloc[0]
        compared = {"speaker": "speaker", "class": "label", "test": "split"}
        differing = " and ".join(name for column, name in compared.items() if group[column].nunique(dropna=False) > 1)
        if not differing:
            reasons[group.index[1:]] = f"the audio is a copy of {first.id}"
            continue
        reasons[group.index] = f"the audio is a copy of {first.id}, with another {differing}"
        reasons[group.index[0]] = f"the audio is a copy of {group.id.iloc[1]}, with another {differing}"
        if not group.skippable.any():
            problems += [
                f"{row.place}: '{row.id}' has another {differing}, but the same recording, as {first.place}. "
                "Remove one, or set `skip_unreadable: true` to have both listed and left out."
                for row in group.iloc[1:].itertuples()
            ]
    return reasons


def _reasons(applies: pd.Series, reason: str) -> pd.Series:
    return pd.Series(reason, applies.index, dtype=str).where(applies)
