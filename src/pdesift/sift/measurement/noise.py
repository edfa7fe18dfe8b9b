"""How the noise differs between cells: with the signal, or along an axis.

It is read from high differences at a sample of cells, along the axis where they are smallest, so
that signal which one axis does not resolve is not taken for noise.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from pdesift.numerics.arrays import along, quantum, scattered, window_sum
from pdesift.sift.thresholds import FAINTEST, MIXTURE, NOISE_BAND, UNEVEN

SAMPLES = 6000
FOURTH = np.array([1, -4, 6, -4, 1]) / 70**0.5
SECOND = np.array([0, 1, -2, 1, 0]) / 6**0.5
# The lower quartile of |N(0, 1)|. Outliers spoil many differences, and leave the smallest alone.
QUARTILE = 0.3186
# Noise is white if fourth differences show at least this share of what second ones do.
WHITE = 0.5
# Noise that grows with the signal is commoner, and is preferred by this log-likelihood per cell.
PREFERENCE = 0.1
GROUPS, LEAST_IN_GROUP = 24, 60
# Noise that is this many times smaller than the largest counts as none.
MOST_TRUSTED = 30.0


@dataclass
class Differences:
    """At a sample of cells, along each axis: (axis, cell)."""

    cells: np.ndarray
    fourth: np.ndarray
    second: np.ndarray
    # The median of four of each cell's neighbours.
    level: np.ndarray

    @staticmethod
    def of(values: np.ndarray, usable: np.ndarray | None = None) -> "Differences":
        inner = tuple(n - 4 for n in values.shape)
        places = np.unravel_index(scattered(prod(inner), SAMPLES), inner)
        cells = np.ravel_multi_index(tuple(place + 2 for place in places), values.shape)
        strides = [prod(values.shape[axis + 1 :]) for axis in range(values.ndim)]
        around = cells + np.multiply.outer(strides, np.arange(-2, 3))[..., None]
        lines = values.take(around)
        kept = np.isfinite(lines).all(axis=(0, 1))
        if usable is not None:
            kept &= usable.take(around).all(axis=(0, 1))
        # Diagonal neighbours are in no difference, so an outlier does not spoil both.
        corners = np.add.outer([-strides[0], strides[0]], [-1, 1]).reshape(4, 1)
        level = values.take(cells + corners).real
        level = (level.sum(axis=0) - level.max(axis=0) - level.min(axis=0)) / 2
        kept &= np.isfinite(level)
        if not kept.all():
            cells, lines, level = cells[kept], lines[..., kept], level[kept]
        return Differences(cells, np.abs(FOURTH @ lines), np.abs(SECOND @ lines), level)

    @cached_property
    def white_noise(self) -> float:
        """The typical noise at the finest scale, where anything changes; 0 if it is not white."""
        return self._white_among((self.second > 0).any(axis=0))

    @cached_property
    def active_noise(self) -> float:
        """The same without the far tails of a localised field, which hold only rounding errors."""
        return self._white_among((self.second > 1e-13 * np.abs(self.level).max()).any(axis=0))

    def _white_among(self, moving: np.ndarray | np.bool_) -> float:
        if moving.sum() < LEAST_IN_GROUP:
            return 0.0
        fourth, second = (
            _quartile(each.compress(moving, 1)) for each in (self.fourth, self.second)
        )
        white = fourth.min() >= WHITE * second[fourth.argmin()]
        return float(fourth.min()) if white else 0.0


@dataclass
class NoiseProfile:
    # The standard deviation of each cell's noise.
    deviations: np.ndarray
    # The axis along which it varies, or None if it varies with the signal.
    axis: int | None


def noise_profile(values: np.ndarray) -> NoiseProfile | None:
    """None if the noise is about even, or if there is none."""
    differences = Differences.of(values)
    if len(differences.cells) < 8 * LEAST_IN_GROUP or not differences.active_noise:
        return None
    keys = dict(enumerate(np.unravel_index(differences.cells, values.shape))) | {
        None: differences.level
    }
    if all(_is_plainly_even(differences, key) for key in keys.values()):
        return None
    step = quantum(values.real.take(differences.cells))
    # Noise far under the largest is all alike, or the tails of a localised field would decide.
    faint = float(np.quantile(differences.fourth.min(axis=0), 0.99)) / MOST_TRUSTED
    groups = {axis: _by_group(key, differences.fourth, step, faint) for axis, key in keys.items()}
    axis = min(
        groups, key=lambda k: groups[k][2].sum() - PREFERENCE * len(differences.cells) * (k is None)
    )
    centres, deviations, _, counts = groups[axis]
    # Rounding errs on a plateau too, though no difference shows it.
    deviations = deviations.clip(step / 12**0.5)
    doubt = np.exp(2 / np.sqrt(counts))
    even = np.max(deviations / doubt) < UNEVEN * np.min(deviations * doubt)
    if even or deviations.max() < FAINTEST * differences.level.std():
        return None
    # Many outliers look like noise too, but leave far too many differences at nothing.
    expected = np.interp(keys[axis], centres, deviations)
    noisy = expected > max(30 * step, faint)
    if any(map(is_mixture, differences.fourth[:, noisy] / expected[noisy])):
        return None
    # Far below what is trusted, so it only keeps the weights finite.
    deviations = deviations.clip(deviations.max() / MOST_TRUSTED**2)
    if axis is None:
        return NoiseProfile(_with_signal(values.real, centres, deviations), None)
    # A group on the edge of a noisy stretch must not make that stretch look quiet.
    padded = np.pad(deviations, 1, mode="edge")
    widest = np.max([padded[:-2], deviations, padded[2:]], axis=0)
    line = np.interp(np.arange(values.shape[axis]), centres, widest)
    return NoiseProfile(np.broadcast_to(along(line, axis, values.ndim), values.shape), axis)


def _is_plainly_even(differences: Differences, key: np.ndarray) -> bool:
    """A quick test that most data passes: the differences have about one size at every key."""
    sizes = np.minimum(differences.fourth.min(axis=0), 3 * differences.active_noise)
    groups = ((key - key.min()) * (GROUPS / (np.ptp(key) + 1e-300))).astype(int)
    counts = np.bincount(groups)
    expected = counts * sizes.mean()
    allowed = expected * (0.2 + 3 / np.sqrt(counts + 1e-9))
    return bool((np.abs(np.bincount(groups, sizes) - expected) <= allowed).all())


def in_noise_band(frequencies: np.ndarray) -> np.ndarray:
    """For frequencies in cycles per cell."""
    return (np.abs(frequencies) >= NOISE_BAND[0]) & (np.abs(frequencies) <= NOISE_BAND[1])


def is_mixture(sizes: np.ndarray) -> bool:
    """Whether the small ones among these differences are far too small for one Gaussian noise."""
    if len(sizes) < LEAST_IN_GROUP:
        return False
    places = [len(sizes) // 8, len(sizes) * 5 // 8]
    small, usual = np.partition(sizes, places)[places]
    return bool(small < MIXTURE * usual)


def _quartile(sizes: np.ndarray) -> np.ndarray:
    return np.partition(sizes, sizes.shape[1] // 4, axis=1)[:, sizes.shape[1] // 4] / QUARTILE


def _by_group(key: np.ndarray, sizes: np.ndarray, step: float, faint: float) -> np.ndarray:
    """For groups of cells with about the same key: their centres, their noise, how unlikely their
    differences are under that noise, and their sizes."""
    order = np.argsort(key)
    even = np.searchsorted(key[order], np.linspace(key[order[0]], key[order[-1]], GROUPS + 1)[1:-1])
    ends = [0]
    for end in even.tolist():
        if min(end - ends[-1], len(key) - end) >= LEAST_IN_GROUP:
            ends.append(end)
    rows = []
    for group in np.split(order, ends[1:]):
        own = sizes[:, group]
        # A mean square is the more precise, and the only measure that works on counts.
        inside = own <= 5 * np.maximum(_quartile(own), step)[:, None]
        squares = np.vecdot(own * inside, own) / inside.sum(axis=1)
        deviation = np.sqrt(squares.min() + faint**2 + 1e-300)
        cost = np.sum(np.log(deviation) + np.minimum(own[squares.argmin()] / deviation, 4) ** 2 / 2)
        rows.append((key[group].mean(), squares.min() ** 0.5, cost, len(group)))
    return np.array(rows).T


def _with_signal(values: np.ndarray, levels: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """The noise at each cell, from the mean of the cells around it.

    Counting noise has a variance in proportion to the signal above its floor, and a varying gain
    one in proportion to its square.
    """
    from scipy.optimize import nnls  # slow to import, and seldom needed

    def powers(level: np.ndarray) -> list[np.ndarray]:
        return [np.ones_like(level), np.abs(level), np.abs(level - levels[0]), level**2]

    scale = np.maximum(deviations, deviations.max() / MOST_TRUSTED) ** 2
    basis = np.array(powers(levels)).T / scale[:, None]
    norms = np.linalg.norm(basis, axis=0) + 1e-300
    weights = nnls(basis / norms, deviations**2 / scale)[0] / norms
    known, margin = np.isfinite(values), 3 * np.ptp(levels)
    inside = np.where(known, values.clip(levels[0] - margin, levels[-1] + margin), 0)
    local = window_sum(inside, 1) / np.maximum(window_sum(known.astype(np.float32), 1), 1)
    variances = sum(w * p for w, p in zip(weights, powers(local), strict=True) if w) + 0 * local
    # The mean of a short wave passes through zero, where its noise does not.
    return np.sqrt(np.maximum(variances, window_sum(variances, 1) / 3**values.ndim))
