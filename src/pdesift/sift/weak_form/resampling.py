"""Move a field to the coarsest even grid that still holds all of its signal.

This averages away most of the noise before any product is formed, and makes all later work
independent of how finely the data was sampled.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdesift.core.runs import is_irregular
from pdesift.numerics.arrays import NORMAL_MEDIAN, middle, sample, sample_lines, window_sum
from pdesift.numerics.smoothing import SplineSmoother
from pdesift.sift.thresholds import HEAVY_NOISE, HIDDEN_JUMP, SYSTEMATIC

MIN_POINTS = 64
# Points kept per shortest half wave of the signal. The spare band shows the noise level.
OVERSAMPLING = 2.0
# An axis is coarsened only if it has this many times the points that it needs.
WORTH_COARSENING = 1.4
# Waves with less than this share of the strongest one's power do not count as signal.
DYNAMIC_RANGE = 1e-9
# The spectrum along an axis is averaged over this many lines.
LINES = 48
# The roughness penalty of a spline through irregularly spaced points, over their relative noise.
# A larger one damps the signal's short waves, which looks like a change of the equation.
PENALTY = 1e-2


class Resolution(NamedTuple):
    points: int  # enough to resolve all that is above the noise
    noise: float  # as a share of the field
    has_jumps: bool
    may_hide_jumps: bool
    waves: float  # across the axis, at the scale that dominates the derivatives


def resolution(values: np.ndarray, axis: int) -> Resolution:
    """What the spectrum of a sample of lines along an axis shows."""
    length = values.shape[axis]
    lines = sample_lines(values, axis, LINES)
    if np.iscomplexobj(lines):
        lines = np.concatenate([lines.real, lines.imag])
    window = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 4
    lines = (lines - (lines @ window / window.sum())[:, None]) * window
    spectrum = np.fft.rfft(lines)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    unsmoothed, power = power, np.convolve(power, np.ones(5) / 5, mode="same")
    noise = middle(power[len(power) * 2 // 3 :])
    above = np.flatnonzero(
        power > max((1 + 5 / len(lines) ** 0.5) * noise, DYNAMIC_RANGE * power.max())
    )
    highest = above[-1] if len(above) else 0
    # Smooth fields lose power ever faster from octave to octave; a jump loses half in each.
    octaves = [np.sum(power[highest // (2 * n) : highest // n] - noise) for n in (1, 2, 4)]
    has_jumps = highest >= 8 and all(0.15 * b < a < 0.9 * b for a, b in pairwise(octaves))
    # A jump that is small beside the field, or is there for only a moment, does no harm.
    has_jumps = has_jumps and highest * octaves[0] > 0.03 * (power - noise).sum()
    # What a jump holds below the noise still counts in the products of the field.
    needed = max(MIN_POINTS, 16 * int(np.ceil(2 * OVERSAMPLING * highest / 16)))
    needed = max(needed, length) if has_jumps else needed
    numbers = np.arange(highest + 1.0)
    slopes = np.maximum(unsmoothed[: highest + 1] - 1.5 * noise, 0) * numbers**2 + 1e-300
    waves = float(slopes @ numbers**2 / slopes.sum()) ** 0.5
    share = (noise / max(power.mean(), 1e-300)) ** 0.5
    # The tail of a jump may sink into the noise before it shows in full.
    may_hide = share > HEAVY_NOISE or octaves[0] > 0.15 * octaves[1]
    return Resolution(needed, share, bool(has_jumps), bool(may_hide), waves)


def hides_jumps(values: np.ndarray, needs: Sequence[Resolution]) -> bool:
    """Whether what the coarser grid would lose is concentrated where the field is steepest.

    Noise covers a jump's tail in the spectrum, but is itself spread evenly.
    """
    if min(need.noise for need in needs) < SYSTEMATIC:
        return False
    space = zip(needs[1:], values.shape[1:], strict=True)
    if not any(
        need.may_hide_jumps and WORTH_COARSENING * need.points <= length for need, length in space
    ):
        return False
    smoothed = values
    for axis, count in enumerate(need.points for need in needs):
        smoothed = smooth(smoothed, axis, count) if count < values.shape[axis] else smoothed
    # At the edges the spline follows the noise.
    inside = tuple(slice(n // 12, n - n // 12) for n in values.shape)
    lost = np.abs(values - smoothed)[inside] ** 2
    slopes = (np.gradient(smoothed[inside], axis=axis) for axis in range(1, values.ndim))
    steep = np.sum([np.abs(slope) ** 2 for slope in slopes], axis=0)
    products = (lost - lost.mean()) * (steep - steep.mean())
    return bool(products.sum() > HIDDEN_JUMP * np.linalg.norm(products))


def coarsen(values: np.ndarray, axis: int, points: int) -> np.ndarray:
    """Resample an evenly sampled field to fewer points over the same span."""
    return _even_smoother(values.shape[axis], points, points)(values, axis)


def smooth(values: np.ndarray, axis: int, points: int) -> np.ndarray:
    """Remove from an evenly sampled field the detail that `points` points cannot resolve."""
    length = values.shape[axis]
    return _even_smoother(length, points, length)(values, axis)


def make_even(
    values: np.ndarray, axis: int, coordinate: np.ndarray, noise: float
) -> tuple[np.ndarray, float]:
    """Resample a field to an even grid. Also return the factor on its noise's power.

    `noise` is the noise's variance over the field's.
    """
    sites, penalty = coordinate, 0.0
    # If the spacing is irregular, a spline through every point swings across the gaps, unless it
    # is penalised and has regular knots.
    if is_irregular(coordinate):
        steps = window_sum(window_sum(np.diff(sites), 3), 3)
        sites = sites[0] + np.r_[0, np.cumsum(steps)] * np.ptp(sites) / steps.sum()
        penalty = PENALTY * min(max(noise**0.5, 1e-6), 0.2)
    finest = int(np.ptp(sites) / np.quantile(np.diff(sites), 0.25))
    count = min(2 * len(sites), max(len(sites), finest))
    points = np.linspace(coordinate[0], coordinate[-1], count)
    smoother = SplineSmoother(coordinate, sites, points, penalty)
    return smoother(values, axis), smoother.noise_gain()


def noise_variance(values: np.ndarray, axis: int, coordinate: np.ndarray) -> float:
    """From what a spline with half as many coefficients as points leaves over."""
    places = np.linspace(0, len(coordinate) - 1, len(coordinate) // 2)
    sites = np.interp(places, np.arange(len(coordinate)), coordinate)
    fitted = SplineSmoother(coordinate, sites, coordinate)(values, axis)
    return 2 * (middle(np.abs(sample(values) - sample(fitted))) / NORMAL_MEDIAN) ** 2


@lru_cache(maxsize=64)
def _even_smoother(length: int, sites: int, points: int) -> SplineSmoother:
    old, centres, new = (np.linspace(0, 1, count) for count in (length, sites, points))
    return SplineSmoother(old, centres, new)
