"""Every acoustic feature of one utterance."""

import numpy as np

from emofuse.study.settings import FeatureSettings
from emofuse.systems.acoustic import catalogue
from emofuse.systems.acoustic.formants import formant_contours
from emofuse.systems.acoustic.frames import (
    ANALYSIS_RATES,
    DIGITAL_SILENCE,
    FRAMES_PER_SECOND,
    Frames,
    analyse,
    decibels,
    resample,
)
from emofuse.systems.acoustic.glottal import glottal_features
from emofuse.systems.acoustic.loudness import loudness
from emofuse.systems.acoustic.pitch import clean_pitch, harmonicity, semitone_contour, track_pitch
from emofuse.systems.acoustic.regions import UNVOICED, VOICED, frame_regions, zero_crossings
from emofuse.systems.acoustic.spectrum import cepstra, spectral_shape
from emofuse.systems.acoustic.summaries import summarise


@np.errstate(invalid="ignore", divide="ignore")  # what is undefined is meant to come out as NaN
def feature_vector(samples: np.ndarray, rate: int, settings: FeatureSettings) -> np.ndarray:
    """The features of mono float samples, in the order of the catalogue."""
    if len(samples) * FRAMES_PER_SECOND < rate:
        return np.where(
            np.array(list(catalogue.feature_groups())) == "duration.value.sum.whole", len(samples) / rate, np.nan
        )
    centred, offset, filled = _without_offset(samples, rate)
    analysis_rate = ANALYSIS_RATES[settings.band]
    frames = analyse(resample(centred, rate, analysis_rate), analysis_rate)
    sounding = np.where(filled & (frames.energy > DIGITAL_SILENCE), 1.0, np.nan)

    tracked, strength = track_pitch(frames, settings.pitch_floor, settings.pitch_ceiling)
    tracked, strength = tracked * sounding, strength * sounding
    hertz = clean_pitch(tracked, strength)
    voiced = np.isfinite(hertz)
    crossings = zero_crossings(frames) * sounding
    regions = frame_regions(frames.energy * sounding, crossings, voiced)
    pitch, intensity, sones = semitone_contour(hertz), decibels(frames.energy), loudness(frames)
    contours = {
        "pitch": pitch,
        "pitch_hz": hertz,
        "intensity": intensity,
        "loudness": sones,
        "mfcc0": cepstra(frames),
        "formant1": _formants(centred, rate, frames, voiced, settings),
        "flux": spectral_shape(frames),
    }
    unvoiced = regions == UNVOICED
    singles = {
        "intensity": [_mean(intensity[voiced]) - _mean(intensity[unvoiced])],
        "loudness": [_mean(sones[voiced]) / _mean(sones[unvoiced])],
        "glottal": glottal_features(frames, tracked, strength),
        "other": [
            *_mean_spread_peak(harmonicity(strength[voiced])),
            *_mean_spread_peak(crossings[np.isfinite(crossings)])[:2],
            offset,
            len(samples) / rate,
            *np.bincount(regions, minlength=len(catalogue.REGIONS))[VOICED:] / FRAMES_PER_SECOND,
            _correlation(pitch[voiced], intensity[voiced]),
        ],
    }
    features = np.concatenate(
        [summarise(family, contours[family.contours[0]] * sounding, regions) for family in catalogue.FAMILIES]
        + [singles[group] for group in catalogue.SINGLES]
    )
    return np.where(np.isfinite(features), features, np.nan)


def _without_offset(samples: np.ndarray, rate: int) -> tuple[np.ndarray, float, np.ndarray]:
    """The samples less their mean, that mean, and which frames are not all zeros. Those that are stay so."""
    starts = np.arange(len(samples) * FRAMES_PER_SECOND // rate) * rate // FRAMES_PER_SECOND
    filled = np.logical_or.reduceat(samples != 0, starts)
    in_filled = np.repeat(filled, np.diff(starts, append=len(samples)))
    offset = samples.sum(dtype=np.float64) / max(np.count_nonzero(in_filled), 1)
    return samples - np.float32(offset) * in_filled, offset, filled


def _formants(
    samples: np.ndarray, rate: int, frames: Frames, voiced: np.ndarray, settings: FeatureSettings
) -> np.ndarray:
    """Telephone speech keeps the spacing of the formants, and so has fewer of them."""
    full_rate = 2 * settings.formant_ceiling
    formant_rate = full_rate if settings.band == "wide" else min(full_rate, frames.rate)
    poles = round(2 * catalogue.FORMANTS * formant_rate / full_rate)
    return formant_contours(resample(samples, rate, formant_rate), formant_rate, poles, voiced)


def _mean(values: np.ndarray) -> np.floating:
    return values.sum() / np.float64(len(values))


def _mean_spread_peak(values: np.ndarray) -> list[float]:
    if not len(values):
        return [np.nan] * 3
    return [values.mean(), values.std() if len(values) > 1 else np.nan, values.max()]


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - _mean(first), second - _mean(second)
    return first @ second / np.sqrt((first @ first) * (second @ second))
