"""The features of one utterance by name, for use from Python."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from emofuse.audio.band import TELEPHONE_BAND, WIDEBAND_RATE
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS, LOWEST_RATE, as_mono, at_full_scale
from emofuse.study.schema import checked_section
from emofuse.study.settings import FeatureSettings
from emofuse.systems.acoustic import catalogue
from emofuse.systems.acoustic.extract import feature_vector


def acoustic_features(samples: np.ndarray, rate: int, **settings: Any) -> pd.Series:
    """The features of one utterance by name, NaN where one is undefined.

    `samples` are floats with full scale at 1, or integers at their type's full scale, as one channel
    or as several along the shorter axis. `settings` are those under `acoustic.features` in a study.
    """
    settings = checked_section(("acoustic", "features"), settings)
    mono = at_full_scale(as_mono(samples))
    if rate < LOWEST_RATE or rate != int(rate):
        raise ValueError(f"The sample rate must be a whole number from {LOWEST_RATE} Hz up, not {rate}.")
    if len(mono) > LONGEST_UTTERANCE_SECONDS * rate:
        raise ValueError(f"An utterance may last {LONGEST_UTTERANCE_SECONDS} s at most. Cut it into turns.")
    if settings["band"] == "narrowest":
        settings["band"] = "wide" if rate >= WIDEBAND_RATE else "telephone"
    if settings["band"] == "telephone":
        mono = TELEPHONE_BAND.filtered(mono, int(rate))
    return pd.Series(feature_vector(mono, int(rate), FeatureSettings(**settings)), index=feature_names())


@cache
def feature_names() -> pd.Index:
    return pd.Index(list(catalogue.feature_groups()))
