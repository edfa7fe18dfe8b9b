"""Finite-difference weights, on even and uneven axes.

The weights differentiate the polynomial that fits the values at the nodes by least squares:

    w = V (V'V)^-1 b,    V[j, k] = P_k(x_j),    b[k] = the derivative of P_k at the point,

where P_k are Legendre polynomials, which keep V well conditioned. With as many polynomials as
nodes this gives the classical differences, and with fewer the Savitzky-Golay filter. SciPy's
`savgol_coeffs` takes evenly spaced nodes only.
"""

from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse

from pdesift.core.runs import is_even, spacing


def difference_weights(
    nodes: np.ndarray, at: np.ndarray, order: int, degree: int | None = None
) -> np.ndarray:
    """Return the weights, (point, node), of the derivative of this order at each point of `at`.

    `nodes` is (point, node) and ascending, or (1, node) if all points share their nodes. By default
    the polynomial has the degree that interpolates them.
    """
    count = nodes.shape[1]
    degree = count - 1 if degree is None else degree
    first = nodes[:, :1]
    half_width = (nodes[:, -1:] - first) / 2 if count > 1 else 1.0
    vandermonde = legendre.legvander((nodes - first) / half_width - 1, degree)
    basis = legendre.legvander(((at[:, None] - first) / half_width - 1)[:, 0], degree)
    derivatives = (basis @ _legendre_derivative(degree, order))[:, None]
    invert = np.linalg.inv if degree == count - 1 else np.linalg.pinv
    return (derivatives @ invert(vandermonde))[:, 0] / half_width**order


@cache
def even_weights(count: int, order: int) -> np.ndarray:
    """Return the weights, (point, node), at each of `count` nodes that are one unit apart."""
    if order != 1:
        # The derivative of the interpolant is again a polynomial through the same nodes.
        return np.linalg.matrix_power(even_weights(count, 1), order)
    nodes = np.arange(float(count))
    return difference_weights(nodes[None], nodes, order)


def derivative_matrix(
    coordinate: np.ndarray, order: int, degree: int, reach: int, at: np.ndarray
) -> sparse.csr_array:
    """Return the matrix that gives a derivative at the indices `at` of an axis.

    Each row fits a polynomial to 2 * reach + 1 points. Near the ends, these shift inwards.
    """
    size, length = len(coordinate), 2 * reach + 1
    starts = np.clip(at - reach, 0, size - length)
    windows = starts[:, None] + np.arange(length)
    if is_even(coordinate):
        # All windows are alike, and only the point's place in its window differs.
        nodes = spacing(coordinate) * np.arange(length)
        weights = difference_weights(nodes[None], nodes[at - starts], order, degree)
    else:
        weights = difference_weights(coordinate[windows], coordinate[at], order, degree)
    offsets = np.arange(0, windows.size + 1, length)
    return sparse.csr_array((weights.ravel(), windows.ravel(), offsets), shape=(len(at), size))


@cache
def _legendre_derivative(degree: int, order: int) -> np.ndarray:
    """Column k holds the Legendre coefficients of the derivative of P_k."""
    rows, columns = np.indices((degree + 1, degree + 1))
    once = np.where((columns > rows) & ((columns - rows) % 2 == 1), 2.0 * rows + 1, 0)
    return np.linalg.matrix_power(once, order)
