"""Filling and standardising features, as learnt from training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

# In standard deviations. One wild value would otherwise put an utterance far from every other.
CLIP = 3
ROWS_AT_ONCE = 32  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Scaler:
    medians: np.ndarray  # what a missing value becomes
    means: np.ndarray
    std: np.ndarray  # infinite for a feature that never varies

    @classmethod
    def fit(cls, features: np.ndarray) -> Self:
        # `np.nanmedian` would take a Python call for each column.
        ordered, known = np.sort(features, axis=0), np.isfinite(features).sum(axis=0)
        columns = np.arange(features.shape[1])
        medians = np.nan_to_num((ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2)
        del ordered
        filled = np.where(np.isnan(features), medians, features)
        varies = filled.max(axis=0) > filled.min(axis=0)
        means, std = filled.mean(axis=0, dtype=np.float64), filled.std(axis=0, dtype=np.float64)
        return cls(medians, means, np.where(varies, std, np.inf))

    def filled(self, features: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(features), self.medians, features)

    def standardised(self, features: np.ndarray) -> np.ndarray:
        scaled = np.empty(features.shape, np.float32)
        for first in range(0, len(features), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            scaled[rows] = (self.filled(features[rows]) - self.means) / self.std
        return np.clip(scaled, -CLIP, CLIP, out=scaled)

    def of_columns(self, columns: np.ndarray) -> "Scaler":
        return Scaler(self.medians[columns], self.means[columns], self.std[columns])
