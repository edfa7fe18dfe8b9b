"""The test functions along one even axis: Fourier modes under a flat-topped taper.

    phi_k(x) = w(x) exp(-2 pi i k x / period)

The taper w is 1 in the middle. On each ramp it is the integral of (1 - s^2)^smoothness, with s from
-1 to 1.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np
from numpy.polynomial import Polynomial

from pdesift.numerics.banded import Banded
from pdesift.numerics.differences import even_weights

# Half the width of the differences used for terms that cannot be integrated by parts.
DIFFERENCE_REACH = 6
# The integrals of derivatives are exact on polynomials up to this degree.
EXACT_DEGREE = 6


@dataclass(frozen=True)
class Taper:
    """The taper rises over `ramp` cells, and `smoothness` of its derivatives are continuous."""

    length: int
    ramp: int
    smoothness: int

    @property
    def taper(self) -> np.ndarray:
        return _taper(self, 0)

    @cached_property
    def period(self) -> int:
        """The taper's effective length. Modes of this period are nearly orthogonal under it."""
        return round(float((self.taper**2).sum()))

    def tests(self, order: int, lowest: int, highest: int) -> np.ndarray:
        """Return a matrix whose row k integrates mode k against a derivative of a line of data."""
        return _tests(self, order, lowest, highest)

    def real_tests(self, order: int, highest: int) -> np.ndarray:
        """The real parts of `tests` for the modes from 0 up, and below them the imaginary parts."""
        return _real_tests(self, order, highest)

    def overlaps(self, order: int, highest: int) -> np.ndarray:
        """The inner products of each mode's derivatives up to this order: (order, order, mode)."""
        return _overlaps(self, order, highest)


@lru_cache(maxsize=256)
def _taper(axis: Taper, order: int) -> np.ndarray:
    slope = Polynomial([1, 0, -1]) ** axis.smoothness
    rise = slope.integ(lbnd=-1)
    cells = np.arange(axis.length) + 0.5
    edge = np.minimum(cells, axis.length - cells)
    values = rise.deriv(order)(np.minimum(2 * edge / axis.ramp - 1, 1)) / rise(1)
    values[edge >= axis.ramp] = order == 0
    return values * np.where(cells < axis.length / 2, 2 / axis.ramp, -2 / axis.ramp) ** order


@lru_cache(maxsize=48)
def _tests(axis: Taper, order: int, lowest: int, highest: int) -> np.ndarray:
    modes = np.arange(lowest, highest + 1)
    roots = np.exp(-2j * np.pi * np.arange(axis.period) / axis.period)
    waves = roots[np.outer(modes, np.arange(axis.length)) % axis.period]
    # Integration by parts, then Leibniz's rule on taper times wave.
    slopes = 2j * np.pi * modes[:, None] / axis.period
    orders = np.arange(order + 1)
    tapers = np.array([(-1) ** j * comb(order, j) * _taper(axis, j) for j in orders])
    tests = (slopes ** (order - orders) @ tapers) * waves / np.linalg.norm(axis.taper)
    if order:
        # Make the sums exact on polynomials, which matters for slow fields and large offsets.
        basis, dual, derivative = _polynomials(axis.length)
        exact = _tests(axis, 0, lowest, highest) @ (
            basis @ np.linalg.matrix_power(derivative, order)
        )
        tests += (exact - tests @ basis) @ dual
    return tests


@lru_cache(maxsize=48)
def _real_tests(axis: Taper, order: int, highest: int) -> np.ndarray:
    tests = _tests(axis, order, 0, highest)
    return np.concatenate([tests.real, tests.imag])


@lru_cache(maxsize=16)
def _overlaps(axis: Taper, order: int, highest: int) -> np.ndarray:
    """Negative modes come last, so that they can be indexed as they are."""
    tests = np.stack([_tests(axis, each, 0, highest) for each in range(order + 1)], axis=1)
    overlaps = np.vecdot(tests[:, None], tests[:, :, None]).transpose(1, 2, 0)
    return np.concatenate([overlaps, overlaps[..., :0:-1].conj()], axis=-1)


@lru_cache(maxsize=16)
def _polynomials(length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Legendre polynomials on the cells, the least-squares fit of them, and their derivative."""
    count = min(EXACT_DEGREE, length // 3) + 1
    basis = np.polynomial.legendre.legvander(np.linspace(-1, 1, length), count - 1)
    derivative = np.zeros((count, count))
    derivative[:-1] = np.polynomial.legendre.legder(np.eye(count), scl=2 / (length - 1))
    return basis, np.linalg.pinv(basis), derivative


@lru_cache(maxsize=32)
def difference_matrix(length: int, order: int) -> np.ndarray:
    """Return high-order finite differences for a unit step, as a dense matrix.

    Stencils narrow towards the edges, where wide one-sided ones would amplify the noise.
    """
    cells = np.arange(length)
    room = np.minimum(cells, length - 1 - cells)
    narrowest = min(order // 2 + 3, (length - 1) // 2)
    reaches = np.maximum(np.minimum(DIFFERENCE_REACH + order // 2, room), narrowest)
    matrix = np.zeros((length, length))
    for reach in set(reaches.tolist()):
        rows, count = cells[reaches == reach], 2 * reach + 1
        first = np.clip(rows - reach, 0, length - count)
        columns = first[:, None] + np.arange(count)
        matrix[rows[:, None], columns] = even_weights(count, order)[rows - first]
    return matrix


@lru_cache(maxsize=32)
def differences(length: int, order: int) -> Banded:
    return Banded(difference_matrix(length, order))


@lru_cache(maxsize=32)
def difference_stencils(length: int, order: int) -> tuple[np.ndarray, np.ndarray]:
    """The band of `difference_matrix`: where it starts, and its weights as (offset, cell)."""
    matrix = difference_matrix(length, order)
    count = min(2 * (DIFFERENCE_REACH + order // 2) + 1, length)
    first = np.clip(np.arange(length) - count // 2, 0, length - count)
    return first, matrix[np.arange(length), first + np.arange(count)[:, None]]
