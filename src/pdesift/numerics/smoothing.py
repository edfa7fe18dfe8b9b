"""Smoothing along one axis by penalised least squares.

The smooth curve is B c, where the coefficients c minimise

    |y - B c|^2 + penalty |D c|^2,    so that    (B'B + penalty D'D) c = B'y,

and D takes differences of neighbouring coefficients. With the identity for B this is Tikhonov
(or Whittaker) smoothing, and with B-splines it is a P-spline.
"""

import numpy as np
from scipy import linalg, sparse

from pdesift.numerics.arrays import apply
from pdesift.numerics.banded import Banded
from pdesift.numerics.splines import b_splines

SPLINE_DEGREE = 7
SPLINE_PENALTY_ORDER = 4


def tikhonov_smooth(lines: np.ndarray, penalty: float) -> np.ndarray:
    """Smooth each column of evenly spaced values, with a penalty on its second differences."""
    return _solve_penalised(sparse.eye_array(len(lines)), penalty, 2, lines)


class SplineSmoother:
    """Fits a spline to values at `coordinate`, and evaluates it at `points`.

    The spline has one coefficient for each of the ascending `sites`, which also place its knots.
    """

    def __init__(
        self, coordinate: np.ndarray, sites: np.ndarray, points: np.ndarray, penalty: float = 0.0
    ) -> None:
        degree = min(SPLINE_DEGREE, len(sites) // 4 * 2 - 1)
        inner = sites[(degree + 1) // 2 : -(degree + 1) // 2]
        knots = np.r_[[coordinate[0]] * (degree + 1), inner, [coordinate[-1]] * (degree + 1)]
        basis, output = b_splines(coordinate, knots, degree), b_splines(points, knots, degree)
        # The map is kept as two factors, B' and the rest, because the first is banded.
        self._moments = Banded(basis.T)
        gram, right = basis.T @ basis, output.toarray().T
        self._evaluate = _solve_penalised(gram, penalty, SPLINE_PENALTY_ORDER, right).T
        self._weights = basis @ self._evaluate.sum(axis=0)

    def __call__(self, values: np.ndarray, axis: int) -> np.ndarray:
        return apply(self._evaluate, self._moments(values, axis), axis)

    def noise_gain(self) -> float:
        """Return the factor by which the power of white noise changes at low frequencies."""
        return float(np.sum(self._weights**2) / len(self._evaluate))


def roughness_operator(points: np.ndarray, order: int) -> sparse.csr_array:
    """Return D: the slopes between neighbouring points, differenced `order - 1` more times."""
    inverse_steps = 1 / np.diff(points)
    shape = (len(points) - 1, len(points))
    rows = sparse.diags_array([-inverse_steps, inverse_steps], offsets=[0, 1], shape=shape).tocsr()
    for _ in range(order - 1):
        rows = rows[1:] - rows[:-1]
    return rows


def _solve_penalised(
    gram: sparse.sparray, penalty: float, order: int, right: np.ndarray
) -> np.ndarray:
    """Solve (gram + penalty D'D) c = right, which is a banded system."""
    if penalty:
        roughness = roughness_operator(np.arange(gram.shape[0]), order)
        gram = gram + penalty * (roughness.T @ roughness)
    entries = gram.tocoo()
    width = int((entries.row - entries.col).max())
    bands = np.zeros((2 * width + 1, len(right)))
    bands[width + entries.row - entries.col, entries.col] = entries.data
    # LU, since rounding can make Cholesky fail where the points leave wide gaps between knots.
    return linalg.solve_banded((width, width), bands, right, check_finite=False)
