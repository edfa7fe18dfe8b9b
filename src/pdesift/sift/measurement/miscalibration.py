"""How much the offsets and gains scatter among the lines of a grid: its sensors, or its frames.

The finest waves across the lines hold no signal. A line's offset b and gain g put b + g u into
them, which follows the field u along the line, as noise does not. With P = [1, u] on one line and C
the covariance of (b, g), its fine waves h have

    E[h h'] = P C P' + variance * I,

which least squares over all lines solves for C.
"""

from typing import NamedTuple

import numpy as np

from pdesift.sift.measurement.noise import in_noise_band
from pdesift.sift.thresholds import NOISE_BAND, ROW_ABOVE_NOISE

# One of the two kinds of error is easily lost beside the other, so it gets at least this share.
LEAST_SHARE = 0.02
# The errors' spectrum is as rough as one draw of noise, so it is averaged over this many waves.
AVERAGED = 7
# Errors of single lines are at least this share as strong in one half of the band as in the other.
FLAT = 0.25


class Scatter(NamedTuple):
    # The rows of `factors @ [1, u]` are two patterns. Each line holds them with independent weights
    # of unit variance.
    factors: np.ndarray
    # The variance of the noise beside them.
    noise: float
    # What the patterns take from a typical line, over what they would take from that noise.
    excess: float
    # The finest wave in which the field stands above the errors, in cycles per line.
    reach: float


def scatter(measured: np.ndarray, smooth: np.ndarray, taper: np.ndarray) -> Scatter:
    """For arrays of (cell, line). `smooth` is u, with a mean near 0 and a spread near 1."""
    length, count = measured.shape
    frequency = np.fft.rfftfreq(count)
    band = in_noise_band(frequency)
    waves = np.fft.rfft((measured - measured.mean(axis=1, keepdims=True)) * taper)
    power = np.convolve(np.sum(np.abs(waves) ** 2, axis=0), np.ones(AVERAGED) / AVERAGED, "same")
    reach = frequency[power > (1 + ROW_ABOVE_NOISE) * power[band].mean()].max(initial=0)

    patterns, weights = np.stack([np.ones_like(smooth), smooth]), taper**2

    def fitted(own: np.ndarray) -> tuple[np.ndarray, ...]:
        """The waves of a band, their normal equations, and what the patterns take in each line."""
        fine = np.fft.irfft(waves * own, count) / own.mean() ** 0.5
        grams, sums = normal_equations(patterns, fine)
        inverses = np.linalg.pinv(grams, hermitian=True)
        return fine, grams, sums, np.einsum("la,lab,lb->l", sums, inverses, sums)

    fine, grams, sums, taken = fitted(band)
    noise = max(np.sum(fine**2) - taken.sum(), 1e-300) / (length - 2) / weights.sum()
    # The field's own tail falls steeply across the band, or lies in a few lines.
    finer = frequency > np.mean(NOISE_BAND)
    least, most = sorted(fitted(band & half)[-1].sum() for half in (finer, ~finer))
    excess = np.median(taken[taper > 0.9]) / (2 * noise) * (least > FLAT * most)
    moments = sums.T @ sums - noise * np.einsum("l,lab->ab", weights, grams)
    system = np.einsum("l,lac,lbd->abcd", weights, grams, grams).reshape(4, 4)
    squares, axes = np.linalg.eigh(np.linalg.lstsq(system, moments.ravel())[0].reshape(2, 2))
    factors = (axes * np.sqrt(squares.clip(LEAST_SHARE * abs(squares[-1])))).T
    return Scatter(factors, noise, float(excess), reach)


def normal_equations(patterns: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each line's fit of `values` by `patterns`, which are (pattern, cell, line)."""
    return np.einsum("acl,bcl->lab", patterns, patterns), np.einsum("acl,cl->la", patterns, values)
