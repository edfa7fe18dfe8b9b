"""Weights of finite differences, on even and uneven axes."""

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse

from pdesift.core.runs import is_even, spacing


def local_fit(
    coordinate: np.ndarray, order: int, degree: int, reach: int, at: np.ndarray
) -> sparse.csr_array:
    """The matrix that differentiates a least-squares polynomial through each point's neighbours.

    Windows of 2 * reach + 1 points shift inwards at the ends. Spacing may be uneven.
    """
    size, length = len(coordinate), 2 * reach + 1
    starts = np.clip(at - reach, 0, size - length)
    windows = starts[:, None] + np.arange(length)
    if is_even(coordinate):
        # All windows are alike, and only the point's place in its window differs.
        nodes, half = np.linspace(-1, 1, length)[None], spacing(coordinate) * reach
        place = nodes[0, at - starts]
    else:
        points = coordinate[windows]
        half = (points[:, -1:] - points[:, :1]) / 2
        nodes = (points - points[:, :1]) / half - 1
        place = nodes[np.arange(len(at)), at - starts]
    slopes = legendre.legval(place, legendre.legder(np.eye(degree + 1), order)).T
    fits = np.linalg.pinv(legendre.legvander(nodes, degree))
    weights = (slopes[:, None] @ fits)[:, 0] / half**order
    offsets = np.arange(0, windows.size + 1, length)
    return sparse.csr_array((weights.ravel(), windows.ravel(), offsets), shape=(len(at), size))
