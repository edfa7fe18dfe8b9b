"""The smooth part of an array, found beside patches of cells that are off by any amount.

The smooth part is a sum of cosines with coefficients c, which minimise

    sum over cells of w (y - B c)^2  +  sum over waves of p c^2.

The weight w falls where the residual is large around a cell, and the penalty p rises steeply past a
cut-off along each axis. The cut-offs are those that leave the least in most cells, for their price.
"""

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from pdesift.numerics.arrays import along, apply, middle, sample, window_sum
from pdesift.numerics.conjugate_gradients import conjugate_gradients

# Cosines are flat at the ends of an axis, so they follow the polynomials up to this degree.
DEGREE = 4
# An axis has at most this many functions per cell.
FINEST = 0.6
# The penalty is this power of the wave number over the cut-off. Past the reach, waves are left out.
STEEPNESS, REACH = 12, 1.3
# The factors by which the search changes the cut-offs, and what it must gain per cell to go on.
MOVES, LEAST_GAIN = (1.3, 1.7, 1 / 1.3), 0.003
# The first cut-offs take in this share of the variance.
FIRST_SHARE = 0.8
# In chi-square, for each free coefficient.
PRICE = 3.0
# The weights fall as these powers of the residual's variance. A gentle first round keeps a sharp
# part of the field from being given up.
HARSHNESS = (0.5, 1, 1, 1)
# The variance of the residual counts as at least this share of the array's.
LEAST_VARIANCE = 1e-6
STEPS, BRIDGING_STEPS, BRIDGING_ROUNDS = 12, 40, 4


class _Fit(NamedTuple):
    score: float
    cut_offs: tuple[int, ...]
    coefficients: np.ndarray
    penalty: np.ndarray


def smooth_part(
    values: np.ndarray, coordinates: Sequence[np.ndarray], limit: float
) -> tuple[np.ndarray, np.ndarray]:
    """The smooth part, and the cells around which the residual's variance is over `limit` times
    the usual one. Those have no say in it, and neither have cells that are NaN."""
    centre, spread = np.nanmean(values), np.nanstd(values)
    problem = _Problem((values - centre) / spread, coordinates, limit)
    _, _, coefficients, penalty = problem.best_fit()
    for _ in range(BRIDGING_ROUNDS):
        variances, usual = problem.variances(coefficients)
        off = window_sum(variances > limit * usual, 1) & problem.known
        coefficients = problem.solved(coefficients, problem.known & ~off, penalty, BRIDGING_STEPS)
        # The field's own spectrum, as in a Wiener filter, carries waves across a gap the best.
        power = window_sum(np.abs(coefficients) ** 2, 1) / 3**values.ndim
        penalty = usual / (power + 1e-3 * usual)
    return problem.synthesise(coefficients).astype(values.dtype) * spread + centre, off


class _Problem:
    """For values with a spread of one, for which single precision will do."""

    def __init__(self, values: np.ndarray, coordinates: Sequence[np.ndarray], limit: float) -> None:
        self.known, self.limit = ~np.isnan(values), limit
        kind = complex if np.iscomplexobj(values) else np.float32
        self.values = np.where(self.known, values, 0).astype(kind)
        self.counts = window_sum(self.known.astype(np.float32), 1).clip(1)
        self.bases = [_basis(coordinate) for coordinate in coordinates]
        self.plain = self.analyse(self.values, [basis.shape[1] for basis in self.bases])

    def analyse(self, cells: np.ndarray, shape: Sequence[int]) -> np.ndarray:
        for axis, (basis, count) in enumerate(zip(self.bases, shape, strict=True)):
            cells = apply(basis[:, :count].T, cells, axis)
        return cells

    def synthesise(self, waves: np.ndarray) -> np.ndarray:
        for axis in reversed(range(waves.ndim)):
            waves = apply(self.bases[axis][:, : waves.shape[axis]], waves, axis)
        return waves

    def variances(self, coefficients: np.ndarray) -> tuple[np.ndarray, float]:
        """Of the residual around each cell, and their median."""
        squares = np.abs(self.values - self.synthesise(coefficients)) ** 2 * self.known
        variances = window_sum(squares, 1) / self.counts + LEAST_VARIANCE
        return variances, middle(sample(variances)[sample(self.known)])

    def solved(
        self, start: np.ndarray, weights: np.ndarray, penalty: np.ndarray, steps: int
    ) -> np.ndarray:
        def multiply(flat: np.ndarray) -> np.ndarray:
            waves = flat.reshape(start.shape)
            image = self.analyse(weights * self.synthesise(waves), start.shape) + penalty * waves
            return np.ravel(image)

        diagonal = penalty.ravel() + float(weights.mean())
        change = conjugate_gradients(
            multiply,
            self.analyse(weights * self.values, start.shape).ravel() - multiply(start),
            precondition=lambda residual: residual / diagonal,
            max_iterations=steps,
            rtol=0.003,
        )
        return np.asarray(start + change.values.reshape(start.shape))

    def fit(self, cut_offs: tuple[int, ...]) -> _Fit:
        start = self.plain[tuple(slice(int(REACH * cut_off) + 1) for cut_off in cut_offs)]
        squares = (
            along(np.arange(count, dtype=np.float32) / cut_off, axis, start.ndim) ** 2
            for axis, (count, cut_off) in enumerate(zip(start.shape, cut_offs, strict=True))
        )
        penalty = reduce(np.add, squares) ** (STEEPNESS / 2)
        coefficients = start / (1 + penalty)
        for power in HARSHNESS:
            variances, usual = self.variances(coefficients)
            weights = self.known / (1 + (variances / (self.limit * usual)) ** 2) ** (power / 2)
            coefficients = self.solved(coefficients, weights, penalty, STEPS)
        variances, usual = self.variances(coefficients)
        # With this cap, following a patch gains little.
        left = np.log(np.minimum(variances[self.known], 2 * self.limit * usual))
        score = left.mean() + PRICE * np.sum(1 / (1 + penalty)) / len(left)
        return _Fit(float(score), cut_offs, coefficients, penalty)

    def best_fit(self) -> _Fit:
        """Move one cut-off at a time, or all together, for as long as that gains."""
        fit, power, first = cache(self.fit), np.abs(self.plain) ** 2, []
        for axis in range(power.ndim):
            sums = np.moveaxis(power, axis, 0).reshape(power.shape[axis], -1).sum(axis=1).cumsum()
            first.append(max(int(np.searchsorted(sums, FIRST_SHARE * sums[-1])), DEGREE) + 1)
        best, ways = fit(tuple(first)), [*np.eye(power.ndim), np.ones(power.ndim)]
        while True:
            moved = (np.rint(best.cut_offs * move**way) for way in ways for move in MOVES)
            near = (tuple(each.clip(DEGREE, power.shape).astype(int).tolist()) for each in moved)
            new = min(map(fit, near), key=lambda each: each.score)
            if not new.score < best.score - LEAST_GAIN:
                return best
            best = new


def _basis(coordinate: np.ndarray) -> np.ndarray:
    """Orthonormal columns, from the smoothest on."""
    places = (coordinate - coordinate[0]) / np.ptp(coordinate)
    numbers = np.arange(1, int(FINEST * len(places)) - DEGREE)
    functions = [legvander(2 * places - 1, DEGREE), np.cos(np.pi * np.outer(places, numbers))]
    return np.linalg.qr(np.column_stack(functions))[0].astype(np.float32)
