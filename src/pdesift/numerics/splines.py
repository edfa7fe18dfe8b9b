"""The B-spline basis, by de Boor's recursion.

This is `scipy.interpolate.BSpline.design_matrix`. Every default discovery needs it, and importing
`scipy.interpolate` would add about a quarter to the CPU time of `pdesift discover` (0.19 s to
0.76 s, on 101 x 256 cells).
"""

import numpy as np
from scipy.sparse import csr_array


def b_splines(points: np.ndarray, knots: np.ndarray, degree: int) -> csr_array:
    """Return the value of every B-spline at every point, as (point, spline)."""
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
