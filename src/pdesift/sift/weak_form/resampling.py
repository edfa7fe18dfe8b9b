"""Move a field to the coarsest even grid that still holds all of its signal.

This averages away most of the noise before any product is formed, and makes all later work
independent of how finely the data was sampled.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pdesift.numerics.arrays import NORMAL_MEDIAN, apply, middle, sample, scattered, window_sum

DEGREE = 7
MIN_POINTS = 64
# Points kept per shortest half wave of the signal. The spare band shows the noise level.
OVERSAMPLING = 2.0
# Waves with less than this share of the strongest one's power do not count as signal.
DYNAMIC_RANGE = 1e-9
LINES = 48
STIFFNESS = 2e-3


class Resolution(NamedTuple):
    points: int  # enough to resolve all that is above the noise
    noise: float  # as a share of the field
    has_jumps: bool
    waves: float  # across the axis, at the scale that dominates the derivatives


def resolution(values: np.ndarray, axis: int) -> Resolution:
    """What the spectrum of a sample of lines along an axis shows."""
    length = values.shape[axis]
    lines = np.moveaxis(values, axis, -1)
    lines = lines[np.unravel_index(scattered(values.size // length, LINES), lines.shape[:-1])]
    if np.iscomplexobj(lines):
        lines = np.concatenate([lines.real, lines.imag])
    window = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 4
    lines = (lines - (lines @ window / window.sum())[:, None]) * window
    spectrum = np.fft.rfft(lines)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    exact, power = power, np.convolve(power, np.ones(5) / 5, mode="same")
    noise = middle(power[len(power) * 2 // 3 :])
    above = np.flatnonzero(
        power > max((1 + 5 / len(lines) ** 0.5) * noise, DYNAMIC_RANGE * power.max())
    )
    highest = above[-1] if len(above) else 0
    # Smooth fields lose power ever faster from octave to octave; a jump loses half in each.
    octaves = [np.sum(power[highest // (2 * n) : highest // n] - noise) for n in (1, 2, 4)]
    has_jumps = highest >= 16 and all(0.15 * b < a < 0.9 * b for a, b in pairwise(octaves))
    # A jump that is small beside the field, or is there for only a moment, does no harm.
    has_jumps = has_jumps and highest * octaves[0] > 0.03 * (power - noise).sum()
    # What a jump holds below the noise still counts in the products of the field.
    oversampling = OVERSAMPLING * (3 if has_jumps else 1)
    needed = max(MIN_POINTS, 16 * int(np.ceil(2 * oversampling * highest / 16)))
    numbers = np.arange(highest + 1.0)
    slopes = np.maximum(exact[: highest + 1] - 1.5 * noise, 0) * numbers**2 + 1e-300
    waves = float(slopes @ numbers**2 / slopes.sum()) ** 0.5
    return Resolution(needed, (noise / max(power.mean(), 1e-300)) ** 0.5, bool(has_jumps), waves)


def coarsen(values: np.ndarray, axis: int, points: int) -> np.ndarray:
    """An evenly sampled field on fewer points over the same span."""
    return _fit(values, axis, *_even_spline(values.shape[axis], points, points))


def smooth(values: np.ndarray, axis: int, points: int) -> np.ndarray:
    """An evenly sampled field, on its own grid, without what so many points could not resolve."""
    length = values.shape[axis]
    return _fit(values, axis, *_even_spline(length, points, length))


def make_even(
    values: np.ndarray, axis: int, coordinate: np.ndarray, noise: float
) -> tuple[np.ndarray, float]:
    """An unevenly sampled field on an even grid, and what that multiplies its noise's power by.

    `noise` is the noise's variance over the field's.
    """
    # Where steps jump about, a spline through every point would swing between the close ones.
    ragged = np.abs(np.diff(np.log(np.diff(coordinate)))).max() > 0.5
    sites, stiffness = _sites(coordinate, 0.7 if ragged else 1), 0.0
    # In noise it would also swing across the gaps, unless it is stiff and its knots are regular.
    if ragged and noise > 1e-5:
        steps = window_sum(window_sum(np.diff(sites), 3), 3)
        sites = sites[0] + np.r_[0, np.cumsum(steps)] * np.ptp(sites) / steps.sum()
        stiffness = STIFFNESS
    finest = int(np.ptp(sites) / np.quantile(np.diff(sites), 0.25))
    count = min(2 * len(sites), max(len(sites), finest))
    points = np.linspace(coordinate[0], coordinate[-1], count)
    moments, evaluate = _spline(coordinate, sites, points, stiffness)
    gain = np.sum((evaluate.sum(axis=0) @ moments) ** 2) / len(points)
    return _fit(values, axis, moments, evaluate), float(gain)


def noise_variance(values: np.ndarray, axis: int, coordinate: np.ndarray) -> float:
    """From what a spline with half as many coefficients as points leaves over."""
    fitted = _fit(values, axis, *_spline(coordinate, _sites(coordinate, 0.5), coordinate))
    return 2 * (middle(np.abs(sample(values) - sample(fitted))) / NORMAL_MEDIAN) ** 2


def _sites(coordinate: np.ndarray, share: float) -> np.ndarray:
    """Fewer points, spread as the coordinate's are."""
    places = np.linspace(0, len(coordinate) - 1, int(share * len(coordinate)))
    return np.interp(places, np.arange(len(coordinate)), coordinate)


@lru_cache(maxsize=64)
def _even_spline(length: int, sites: int, points: int) -> tuple[csr_array, np.ndarray]:
    return _spline(np.linspace(0, 1, length), np.linspace(0, 1, sites), np.linspace(0, 1, points))


def _spline(
    coordinate: np.ndarray, sites: np.ndarray, points: np.ndarray, stiffness: float = 0.0
) -> tuple[csr_array, np.ndarray]:
    """Two matrices that fit a spline with one coefficient per site, and evaluate it at points."""
    degree = min(DEGREE, len(sites) // 4 * 2 - 1)
    inner = sites[(degree + 1) // 2 : -(degree + 1) // 2]
    knots = np.r_[[coordinate[0]] * (degree + 1), inner, [coordinate[-1]] * (degree + 1)]
    basis, output = _b_splines(coordinate, knots, degree), _b_splines(points, knots, degree)
    normal = (basis.T @ basis).toarray()
    if stiffness:
        bends = np.diff(np.eye(len(normal)), 4, axis=0)
        normal += stiffness * bends.T @ bends
    return basis.T.tocsr(), np.linalg.solve(normal, output.toarray().T).T


def _b_splines(points: np.ndarray, knots: np.ndarray, degree: int) -> csr_array:
    """The B-splines at each point, by de Boor's recursion.

    SciPy has this too, but importing `scipy.interpolate` takes longer than a whole discovery.
    """
    count = len(knots) - degree - 1
    span = np.clip(np.searchsorted(knots, points, side="right") - 1, degree, count - 1)[:, None]
    values = np.ones((len(points), 1))
    for k in range(1, degree + 1):
        left, right = knots[span + np.arange(1 - k, 1)], knots[span + np.arange(1, k + 1)]
        rising = values * (points[:, None] - left) / (right - left)
        values = np.concatenate([values - rising, np.zeros((len(points), 1))], axis=1)
        values[:, 1:] += rising
    columns, starts = span + np.arange(-degree, 1), np.arange(len(points) + 1) * (degree + 1)
    return csr_array((values.ravel(), columns.ravel(), starts), (len(points), count))


def _fit(values: np.ndarray, axis: int, moments: csr_array, evaluate: np.ndarray) -> np.ndarray:
    lines = np.moveaxis(values, axis, 0)
    summed = (moments @ lines.reshape(len(lines), -1)).reshape(-1, *lines.shape[1:])
    return np.ascontiguousarray(np.moveaxis(apply(evaluate, summed, 0), 0, axis))
