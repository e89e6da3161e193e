"""Which band a corpus is heard in. Labels play no part."""

import pandas as pd

from emofuse.audio.band import SURE_SECONDS, TELEPHONE_BAND, WIDEBAND_RATE, Passband

COMMON_SHARE = 0.1  # up to 2% of ordinary clips look as if they lacked an edge


def by_recording(audio: pd.DataFrame, edge: str) -> pd.Series:
    """Whether most of what the corpus has of each clip's recording lacks the edge."""
    return (
        _lacking_seconds(audio, audio[edge], ["path", "channel"])
        > _lacking_seconds(audio, True, ["path", "channel"]) / 2
    )


def telephone_speech(audio: pd.DataFrame) -> pd.Series:
    """A short recording counts only where more of its speaker's speech, or of the corpus's, looks the same."""
    looks = by_recording(audio, "lacks_highs")
    sure = (audio.rate < WIDEBAND_RATE) | (_lacking_seconds(audio, True, ["path", "channel"]) >= SURE_SECONDS)
    return looks & (
        sure | _is_common(audio, looks, ["speaker"]) | _is_common(audio.assign(corpus=1), looks, ["corpus"])
    )


def high_passed(audio: pd.DataFrame) -> pd.Series:
    looks = by_recording(audio, "lacks_lows")
    return looks & _is_common(audio.assign(corpus=1), looks, ["corpus"])


def passband_of(audio: pd.DataFrame, band: str) -> Passband:
    """`band` is the study's `acoustic.features.band`, and `audio` has the columns `telephone` and `high_passed`."""
    if band == "wide" or audio.empty:
        return Passband()
    if band == "telephone" or 0 < audio.telephone.mean() < 1:
        return TELEPHONE_BAND
    return Passband(
        TELEPHONE_BAND.low if audio.high_passed.any() else None, TELEPHONE_BAND.high if audio.telephone.any() else None
    )


def _is_common(audio: pd.DataFrame, lacks: pd.Series, within: list[str]) -> pd.Series:
    seconds = _lacking_seconds(audio, lacks, within)
    return (seconds >= SURE_SECONDS) & (seconds >= COMMON_SHARE * _lacking_seconds(audio, True, within))


def _lacking_seconds(audio: pd.DataFrame, lacks: pd.Series | bool, within: list[str]) -> pd.Series:
    seconds = (audio.seconds * lacks).astype(float)
    return seconds.groupby([audio[column] for column in within], dropna=False).transform("sum")
