"""Which features there are. A name reads `contour.derivative.statistic.region`."""

from dataclasses import dataclass
from functools import cache
from itertools import product

DERIVATIVES = ("value", "delta", "delta2")
REGIONS = ("whole", "voiced", "unvoiced", "silent")
MOMENTS = ("mean", "std", "min", "max", "range", "skewness", "kurtosis", "slope")
QUANTILES = ("q1", "median", "q3", "iqr")
STATISTICS = MOMENTS + QUANTILES
CEPSTRA = 16
FORMANTS = 6
HARMONICS = 16


@dataclass(frozen=True)
class Family:
    """Contours that share their statistics, each taken of the contour and of its two derivatives."""

    group: str
    contours: tuple[str, ...]
    statistics: tuple[str, ...]
    regions: tuple[str, ...]
    cosine_terms: int = 0

    def names(self) -> list[str]:
        terms = [f"dct{term}" for term in range(1, self.cosine_terms + 1)]
        summaries = product(self.contours, DERIVATIVES, self.regions, self.statistics)
        return [
            *(f"{contour}.{order}.{statistic}.{region}" for contour, order, region, statistic in summaries),
            *map(".".join, product(self.contours, DERIVATIVES, terms, ["whole"])),
        ]


def _numbered(pattern: str, first: int, count: int) -> tuple[str, ...]:
    return tuple(pattern.format(number) for number in range(first, first + count))


FAMILIES = (
    Family("pitch", ("pitch",), STATISTICS, REGIONS[:3], cosine_terms=30),
    Family("pitch", ("pitch_hz",), STATISTICS, ("voiced",)),
    Family("intensity", ("intensity",), STATISTICS, REGIONS, cosine_terms=9),
    Family("loudness", ("loudness",), STATISTICS, REGIONS, cosine_terms=9),
    Family("mfcc", _numbered("mfcc{}", 0, CEPSTRA), ("mean", "std", "min", "max"), REGIONS[:3]),
    Family(
        "formants",
        _numbered("formant{}", 1, FORMANTS) + _numbered("bandwidth{}", 1, FORMANTS),
        ("mean", "std", "min", "max", "median", "iqr"),
        ("voiced",),
    ),
    Family("spectrum", ("flux", "centroid", "rolloff"), ("mean", "std", "max", "range"), REGIONS),
)

# Features that are one number, not a statistic of a contour in a family, by group.
SINGLES = {
    "intensity": ("intensity.value.mean.voiced_to_unvoiced",),
    "loudness": ("loudness.value.mean.voiced_to_unvoiced",),
    "glottal": (
        *_numbered("glottal.value.harmonic{}.period", 0, HARMONICS),
        *_numbered("glottal.value.relative_harmonic{}.period", 2, HARMONICS - 2),
        "glottal.value.slope.period",
    ),
    "other": (
        *(f"harmonicity.value.{statistic}.voiced" for statistic in ("mean", "std", "max")),
        *(f"zero_crossings.value.{statistic}.whole" for statistic in ("mean", "std")),
        "waveform.value.mean.whole",
        *(f"duration.value.sum.{region}" for region in REGIONS),
        "pitch_with_intensity.value.correlation.voiced",
    ),
}

GROUPS = tuple(dict.fromkeys([*(family.group for family in FAMILIES), *SINGLES]))


@cache
def feature_groups() -> dict[str, str]:
    """The group of each feature, in the order that features are computed."""
    summaries = {name: family.group for family in FAMILIES for name in family.names()}
    return summaries | {name: group for group, names in SINGLES.items() for name in names}
