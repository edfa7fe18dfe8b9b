import numpy as np
import pytest
from scipy.signal import savgol_coeffs
from sympy import Rational, finite_diff_weights

from pdesift.numerics.differences import difference_weights, even_weights


@pytest.mark.parametrize(("count", "order"), [(1, 0), (3, 1), (5, 4), (13, 1), (17, 4), (19, 6)])
def test_even_weights_equal_the_exact_fractions(count, order):
    for point in (0, count // 2, count - 1):
        exact = np.array(finite_diff_weights(order, range(count), point)[order][-1], float)
        found = even_weights(count, order)[point]
        np.testing.assert_allclose(found, exact, rtol=0, atol=1e-11 * np.abs(exact).max())


@pytest.mark.parametrize("order", [1, 2, 4])
def test_uneven_weights_equal_the_exact_fractions(order):
    nodes = [[0, 1, 3, 4, 9], [5000, 5001, 6000, 6500, 9000]]
    found = difference_weights(np.array(nodes) / 7, np.array([2, 6000]) / 7, order)
    for row, points, at in zip(found, nodes, (2, 6000), strict=True):
        exact = finite_diff_weights(order, [Rational(p, 7) for p in points], Rational(at, 7))
        np.testing.assert_allclose(row, np.array(exact[order][-1], float), rtol=1e-8, atol=1e-14)


def test_a_lower_degree_gives_the_savitzky_golay_filter():
    nodes = 0.3 * np.arange(11)
    (found,) = difference_weights(nodes[None], nodes[[3]], order=2, degree=4)
    expected = savgol_coeffs(11, 4, deriv=2, delta=0.3, pos=3, use="dot")
    np.testing.assert_allclose(found, expected, atol=1e-10)
