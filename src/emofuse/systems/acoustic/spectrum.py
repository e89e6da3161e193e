"""Contours that come straight from the power spectrum: MFCCs, flux, centroid and roll-off."""

from functools import cache

import librosa
import numpy as np
from scipy import fft

from emofuse.systems.acoustic.catalogue import CEPSTRA
from emofuse.systems.acoustic.frames import Frames, decibels, frequencies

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
    """Those of `librosa.filters.mel`, whose module takes a second to load, and ten more to compile the first time."""
    edges = librosa.mel_frequencies(MEL_BANDS + 2, fmin=20, fmax=rate / 2, htk=True)
    triangles = [np.interp(frequencies(rate), edges[band : band + 3], (0, 1, 0)) for band in range(MEL_BANDS)]
    return np.array(triangles, np.float32)


@cache
def _cosine_basis() -> np.ndarray:
    return fft.dct(np.eye(MEL_BANDS), norm="ortho", axis=0)[:CEPSTRA]


@cache
def _a_weighting(rate: int) -> tuple[np.ndarray, np.ndarray]:
    hertz = frequencies(rate)
    weights = 10 ** (librosa.A_weighting(np.maximum(hertz, 1)) / 10)
    return hertz.astype(np.float32), weights.astype(np.float32)
