"""Contours that come straight from the power spectrum: MFCCs, flux, centroid and roll-off."""

from functools import cache

import librosa
import numpy as np
from scipy import fft

from emofuse.acoustic.features.catalogue import CEPSTRA
from emofuse.acoustic.features.frames import Frames, decibels, frequencies

MEL_BANDS = 26
ROLLOFF_SHARE = 0.95


def cepstra(frames: Frames) -> np.ndarray:
    """The orthonormal DCT of the mel bands' levels in dB."""
    return _cosine_basis() @ decibels(_mel_filters(frames.rate) @ frames.power)


def spectral_shape(frames: Frames) -> np.ndarray:
    """Flux, centroid and roll-off of the A-weighted spectrum.

    Flux is the distance from the last frame's magnitudes, in dB. The other two are in Hz.
    """
    hertz, weights = _a_weighting(frames.rate)
    power = frames.power.T * weights
    change = np.diff(np.sqrt(power), axis=0)
    flux = np.concatenate([[np.nan], decibels(np.einsum("ij,ij->i", change, change))])
    below = np.cumsum(power, axis=1)
    total = below[:, -1]
    rolloff = hertz[np.argmax(below >= ROLLOFF_SHARE * total[:, None], axis=1)]
    return np.stack([flux, power @ hertz / total, rolloff])


@cache
def _mel_filters(rate: int) -> np.ndarray:
    size = 2 * (len(frequencies(rate)) - 1)
    return librosa.filters.mel(sr=rate, n_fft=size, n_mels=MEL_BANDS, fmin=20, htk=True, norm=None)


@cache
def _cosine_basis() -> np.ndarray:
    return fft.dct(np.eye(MEL_BANDS), norm="ortho", axis=0)[:CEPSTRA]


@cache
def _a_weighting(rate: int) -> tuple[np.ndarray, np.ndarray]:
    hertz = frequencies(rate)
    weights = librosa.db_to_power(librosa.A_weighting(np.maximum(hertz, 1)))
    return hertz.astype(np.float32), weights.astype(np.float32)
