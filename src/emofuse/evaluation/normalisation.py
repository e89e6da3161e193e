"""Speaker normalisation. It uses a speaker's other utterances, but none of their labels."""

import numpy as np
import pandas as pd

FEWEST_UTTERANCES = 5


def normalised_by_speaker(features: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    """Each feature less its speaker's mean, over their standard deviation. What is missing stays missing."""
    table = pd.DataFrame(features.reshape(len(features), -1))
    grouped = table.groupby(speakers)
    std = grouped.transform("std")
    standard = (table - grouped.transform("mean")) / std.where(std > 0, np.inf)
    return standard.to_numpy(np.float32).reshape(features.shape)
