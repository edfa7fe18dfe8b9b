"""A local model of how smooth a field is, from which each cell can be predicted by the others.

The model is a Gaussian Markov random field with the precision matrix

    Q = sum over the axes of D'WD,

where D takes differences and W is one over their local variance. So the penalty z'Qz relies on
finely sampled axes, and is weak at steep fronts. Cell i has the leave-one-out residual
(Qz)_i / Q_ii, whose standard deviation is 1 / sqrt(Q_ii).
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pdesift.numerics.arrays import NORMAL_MEDIAN, middle, part, scattered, window_sum
from pdesift.sift.outliers.stencil import Stencil

# The rounding of single precision, as a share of the field's spread.
PRECISION = 1e-7
LEAST_WEIGHT = 1e-6
# Three quarters of the bits of 1.0, less what centres the error of `_fourth_root`.
ROOT_BITS = round(0.75 * (127 - 0.057) * 2**23)
ROOT_MEAN = 0.883  # the mean of the fourth root of |N(0, 1)|


class Smoothness:
    """Q for the current `values`, which have unit spread. `holes` take no part."""

    def __init__(
        self,
        values: np.ndarray,
        stencils: Sequence[Stencil],
        flagged: np.ndarray,
        holes: np.ndarray | None,
        least_noise: np.ndarray | np.float32,
    ) -> None:
        self.stencils = stencils
        # Per axis: each stencil's difference and weight, and whether it holds a flagged cell.
        self.differences = [stencil.apply(values) for stencil in stencils]
        self.touched = [stencil.touches(flagged) for stencil in stencils]
        self.weights: list[np.ndarray] = []
        noises = []
        for stencil, difference, touched in zip(
            stencils, self.differences, self.touched, strict=True
        ):
            size = np.abs(difference)
            floor = _floor(size, touched, stencil.gain)
            local = np.maximum(stencil.of_noise(least_noise), floor)
            self.weights.append(_inverse_variance(size, local, stencil, holes))
            noises.append(floor / stencil.gain)
        self.noise = min(noises)
        self.gradient = np.zeros_like(values)  # Qz
        for stencil, difference, weight in zip(
            stencils, self.differences, self.weights, strict=True
        ):
            stencil.add_transposed(difference * weight, self.gradient)

    @cached_property
    def least_inverse_std(self) -> np.ndarray:
        """`inverse_std` of all cells, cheaply, and up to 1.5 times too small."""
        diagonal = np.full(self.gradient.shape, LEAST_WEIGHT, np.float32)
        for stencil, weight in zip(self.stencils, self.weights, strict=True):
            stencil.add_largest(weight, diagonal)
        return np.sqrt(diagonal, out=diagonal)

    def inverse_std(self, cells: np.ndarray) -> np.ndarray:
        """One over the standard deviation of these cells' leave-one-out residuals."""
        diagonal = np.full(len(cells), LEAST_WEIGHT, np.float32)
        for stencil, weight in zip(self.stencils, self.weights, strict=True):
            indices = stencil.containing(cells)
            diagonal += (weight.take(indices) * stencil.coefficients(indices) ** 2).sum(axis=0)
        return np.sqrt(diagonal)

    def error_bound(self, cells: np.ndarray) -> np.ndarray:
        """Bound each cell's error by the smallest difference that contains the cell."""
        bounds = []
        for axis, stencil in enumerate(self.stencils):
            indices = stencil.containing(cells)
            roughness = 0.4 / np.sqrt(self.weights[axis].take(indices) + 1e-30)
            bound = (np.abs(self.differences[axis].take(indices)) + roughness) / np.abs(
                stencil.coefficients(indices)
            )
            # A refill is chosen to make its differences small, so they prove nothing.
            bounds.append(np.where(self.touched[axis].take(indices), np.inf, bound))
        return np.asarray(np.concatenate(bounds).min(axis=0))


def _floor(size: np.ndarray, touched: np.ndarray, gain: float) -> float:
    """The typical difference. Refilled cells are smoother than noise, so they do not count."""
    picks = scattered(size.size, 2000)
    untouched = picks[~touched.take(picks)]
    typical = middle(size.take(untouched if len(untouched) >= 20 else picks)) / NORMAL_MEDIAN
    return max(typical, PRECISION * gain)


def _inverse_variance(
    size: np.ndarray,
    floor: float | np.ndarray,
    stencil: Stencil,
    holes: np.ndarray | None,
) -> np.ndarray:
    """A local mean of fourth roots is a scale that one outlier hardly moves, but a front does."""
    root = _fourth_root(size)
    stencil.overhanging(root)[...] = part(root, stencil.axis, stencil.count - 1, stencil.count)
    cells: float | np.ndarray = 5.0**size.ndim
    if holes is not None:
        blocked = stencil.touches(holes)
        root[blocked] = 0
        cells = np.maximum(window_sum((~blocked).astype(np.float32), 2), 1)
    weight = window_sum(root, 2)
    root[...] = ROOT_MEAN * cells * floor**0.25
    np.divide(ROOT_MEAN * cells, np.maximum(weight, root, out=weight), out=weight)
    for _ in range(3):
        weight *= weight
    stencil.overhanging(weight)[...] = 0
    if holes is not None:
        weight[blocked] = 0
    return weight


def _fourth_root(sizes: np.ndarray) -> np.ndarray:
    """In place, to 4%, and four times as fast: a float's bits are nearly its logarithm."""
    bits = sizes.view(np.int32)
    bits >>= 2
    bits += ROOT_BITS
    return sizes
