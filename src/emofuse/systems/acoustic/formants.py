"""Formants by the method of Praat's `To Formant (burg)`, computed for the voiced frames alone."""

from functools import cache

import numpy as np

from emofuse.runtime.compiled import compiled
from emofuse.systems.acoustic.catalogue import FORMANTS
from emofuse.systems.acoustic.frames import FRAMES_PER_SECOND

WINDOW_SECONDS = 0.05  # Gaussian, so that it acts like 25 ms
EMPHASIS_FROM = 50.0  # Hz
EDGE = 50.0  # poles nearer than this to 0 Hz or to the ceiling shape the spectrum's tilt
ROOT_TOLERANCE = 1e-7
MOST_ITERATIONS = 100


def formant_contours(samples: np.ndarray, rate: int, poles: int, voiced: np.ndarray) -> np.ndarray:
    """Six rows of frequencies, then six of bandwidths, in Hz. `rate` is twice the formant ceiling."""
    window = _gaussian(round(WINDOW_SECONDS * rate))
    padded = np.pad(samples.astype(np.float64), len(window))
    emphasised = padded[1:] - np.exp(-2 * np.pi * EMPHASIS_FROM / rate) * padded[:-1]
    centres = (np.flatnonzero(voiced) + 0.5) * rate / FRAMES_PER_SECOND
    starts = np.rint(centres + len(window) / 2 - 1).astype(np.int64)
    contours = np.full((2 * FORMANTS, len(voiced)), np.nan)
    contours[:, voiced] = _resonances(emphasised, starts, window, poles, rate)
    return contours


@cache
def _gaussian(length: int) -> np.ndarray:
    position = (np.arange(length) - (length - 1) / 2) / (length + 1)
    return (np.exp(-48 * position**2) - np.exp(-12)) / (1 - np.exp(-12))


@compiled
def _resonances(samples: np.ndarray, starts: np.ndarray, window: np.ndarray, poles: int, rate: int) -> np.ndarray:
    found = np.full((2 * FORMANTS, len(starts)), np.nan)
    roots = np.empty(poles, np.complex128)
    converged = False
    for frame in range(len(starts)):
        if not converged:  # otherwise the last frame's roots are the better guess
            for pole in range(poles):
                roots[pole] = 0.9 * np.exp(2j * np.pi * (pole + 0.4) / poles)
        converged = _refine_roots(_burg(samples, starts[frame], window, poles), roots)
        previous = EDGE
        for formant in range(FORMANTS if converged else 0):
            lowest, radius = rate / 2 - EDGE, np.nan
            for root in roots:
                hertz = np.angle(root) * rate / (2 * np.pi) if root.imag > 0 else 0.0
                if previous < hertz < lowest:
                    lowest, radius = hertz, abs(root)
            if np.isnan(radius):
                break
            found[formant, frame] = previous = lowest
            found[FORMANTS + formant, frame] = abs(np.log(radius)) * rate / np.pi
    return found


@compiled
def _burg(samples: np.ndarray, start: int, window: np.ndarray, poles: int) -> np.ndarray:
    """The prediction polynomial that minimises the forward and backward errors together."""
    forward, backward = np.empty(len(window)), np.empty(len(window))
    stretch = samples[start : start + len(window)]
    for index in range(len(window)):
        forward[index] = backward[index] = stretch[index] * window[index]
    polynomial = np.zeros(poles + 1)
    polynomial[0] = 1.0
    for order in range(1, poles + 1):
        ahead = forward[order:]
        product = energy = 0.0
        for index in range(len(ahead)):
            product += ahead[index] * backward[index]
            energy += ahead[index] ** 2 + backward[index] ** 2
        reflection = -2 * product / energy
        for index in range(len(ahead)):
            error = ahead[index]
            ahead[index] += reflection * backward[index]
            backward[index] += reflection * error
        for index in range(order // 2 + 1):
            low, high = polynomial[index], polynomial[order - index]
            polynomial[index], polynomial[order - index] = low + reflection * high, high + reflection * low
    return polynomial


@compiled
def _refine_roots(polynomial: np.ndarray, roots: np.ndarray) -> bool:
    """Move the guesses onto the roots by Aberth's method. Say whether they arrived."""
    if not np.isfinite(polynomial[-1]):
        return False
    for index in range(len(roots)):
        roots[index] *= 1 + 0.002j  # off the real axis and out of symmetry, so that two real roots can pair up
    for _ in range(MOST_ITERATIONS):
        largest = 0.0
        for index in range(len(roots)):
            root = roots[index]
            value, derivative, repulsion = 0j, 0j, 0j
            for coefficient in polynomial:
                derivative = derivative * root + value
                value = value * root + coefficient
            for other in range(len(roots)):
                if other != index:
                    repulsion += _reciprocal(root - roots[other])
            step = value * _reciprocal(derivative - value * repulsion)
            roots[index] = root - step
            largest += step.real**2 + step.imag**2
        if largest < ROOT_TOLERANCE:
            return True
    return False


@compiled
def _reciprocal(number: complex) -> complex:
    """Unlike complex division in Numba, this neither branches nor raises."""
    return number.conjugate() * (1 / (number.real**2 + number.imag**2))
