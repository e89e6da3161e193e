"""From contours to numbers: derivatives, statistics over regions, and cosine coefficients."""

from functools import cache

import numpy as np
from scipy import fft

from emofuse.runtime.compiled import compiled
from emofuse.systems.acoustic.catalogue import MOMENTS, REGIONS, STATISTICS, Family
from emofuse.systems.acoustic.frames import FRAMES_PER_SECOND

MOMENT_COUNT, STATISTIC_COUNT = len(MOMENTS), len(STATISTICS)


def summarise(family: Family, contours: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """The family's features, in the order of `family.names()`. Frames that are NaN are passed over."""
    rows = with_derivatives(np.ascontiguousarray(np.atleast_2d(contours), dtype=np.float64))
    statistics = _statistics(rows, regions, *_indices(family)).ravel()
    if not family.cosine_terms:
        return statistics
    return np.concatenate([statistics, _cosine_terms(rows, family.cosine_terms).ravel()])


@compiled
def with_derivatives(contours: np.ndarray) -> np.ndarray:
    """Each contour, then its slope per frame over five frames, then the slope of that."""
    count = contours.shape[1]
    rows = np.full((3 * len(contours), count), np.nan)
    for contour in range(len(contours)):
        for frame in range(count):
            rows[3 * contour, frame] = contours[contour, frame]
        for row in (3 * contour + 1, 3 * contour + 2):
            source = rows[row - 1]
            for frame in range(2, count - 2):
                near, far = source[frame + 1] - source[frame - 1], source[frame + 2] - source[frame - 2]
                rows[row, frame] = (near + 2 * far) / 10
    return rows


@cache
def _indices(family: Family) -> tuple[np.ndarray, np.ndarray]:
    return (
        np.array([REGIONS.index(name) for name in family.regions]),
        np.array([STATISTICS.index(name) for name in family.statistics]),
    )


def _cosine_terms(rows: np.ndarray, count: int) -> np.ndarray:
    """DCT-II terms from 1 up, as amplitudes, so that they do not grow with the duration."""
    terms = np.full((len(rows), count), np.nan)
    for row, contour in zip(terms, rows, strict=True):
        known = contour[np.isfinite(contour)]
        if len(known) > 1:
            found = fft.dct(known)[1 : count + 1] / len(known)
            row[: len(found)] = found
    return terms


@compiled
def _statistics(rows: np.ndarray, regions: np.ndarray, wanted_regions: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    result = np.empty((len(rows), len(wanted_regions), len(wanted)))
    values, times = np.empty(rows.shape[1]), np.empty(rows.shape[1])
    every = np.empty(STATISTIC_COUNT)
    for row in range(len(rows)):
        for place in range(len(wanted_regions)):
            region, count = wanted_regions[place], 0
            for frame in range(rows.shape[1]):
                values[count], times[count] = rows[row, frame], frame / FRAMES_PER_SECOND
                count += np.isfinite(values[count]) and (region == 0 or regions[frame] == region)
            every[:] = np.nan
            if count:
                _moments(values[:count], times[:count], every)
            if count and wanted.max() >= MOMENT_COUNT:
                _quartiles(values[:count], every[MOMENT_COUNT:])
            for column in range(len(wanted)):
                result[row, place, column] = every[wanted[column]]
    return result


@compiled
def _moments(values: np.ndarray, times: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` in the order of MOMENTS. Kurtosis is the excess; the slope is per second."""
    mean, middle, low, high = values.mean(), times.mean(), values.min(), values.max()
    second = third = fourth = trend = spread = 0.0
    for index in range(len(values)):
        deviation, offset = values[index] - mean, times[index] - middle
        second += deviation**2
        third += deviation**3
        fourth += deviation**4
        trend += deviation * offset
        spread += offset**2
    variance = second / len(values)
    out[0], out[2], out[3] = mean, low, high
    if len(values) > 1:
        out[1], out[4], out[7] = np.sqrt(variance), high - low, trend / spread
    if len(values) > 2 and high > low:
        out[5], out[6] = third / second / np.sqrt(variance), fourth / second / variance - 3


@compiled
def _quartiles(values: np.ndarray, out: np.ndarray) -> None:
    values.sort()
    for quarter in range(3):
        position = (len(values) - 1) * (quarter + 1) / 4
        below = int(position)
        above = min(below + 1, len(values) - 1)
        out[quarter] = values[below] + (position - below) * (values[above] - values[below])
    if len(values) > 1:
        out[3] = out[2] - out[0]
