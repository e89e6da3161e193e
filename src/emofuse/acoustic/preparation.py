"""Filling, scaling and ranking features, all learnt from training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from emofuse.acoustic.gain_ratio import rank_features

# In standard deviations. One wild value would otherwise put an utterance far from every other.
CLIP = 3
ROWS_AT_ONCE = 32  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Preparation:
    medians: np.ndarray
    means: np.ndarray
    spreads: np.ndarray
    order: np.ndarray  # the columns from best to worst, without those that never vary
    gain_ratios: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, labels: np.ndarray | None) -> Self:
        """Without labels nothing is ranked, which is most of the work."""
        medians = _medians(features)
        filled = np.where(np.isnan(features), medians, features)
        unranked = np.arange(len(medians)), np.zeros(len(medians))
        order, ratios = unranked if labels is None else rank_features(filled, labels)
        varies = filled.max(axis=0) > filled.min(axis=0)
        means, spreads = filled.mean(axis=0, dtype=np.float64), filled.std(axis=0, dtype=np.float64)
        return cls(medians, means, np.where(varies, spreads, np.inf), order[varies[order]], ratios)

    def standardised(self, features: np.ndarray) -> np.ndarray:
        return standardised(features, self.medians, self.means, self.spreads)


def standardised(features: np.ndarray, medians: np.ndarray, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    scaled = np.empty(features.shape, np.float32)
    for first in range(0, len(features), ROWS_AT_ONCE):
        rows = features[first : first + ROWS_AT_ONCE]
        scaled[first : first + ROWS_AT_ONCE] = (np.where(np.isnan(rows), medians, rows) - means) / spreads
    return np.clip(scaled, -CLIP, CLIP, out=scaled)


def _medians(features: np.ndarray) -> np.ndarray:
    """Of the known values, or 0 where there is none. `np.nanmedian` takes a Python call for each column."""
    ordered, known = np.sort(features, axis=0), np.isfinite(features).sum(axis=0)
    columns = np.arange(features.shape[1])
    return np.nan_to_num((ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2)
