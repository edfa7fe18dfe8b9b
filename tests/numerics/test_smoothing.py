import numpy as np
import pytest
from scipy.interpolate import BSpline, make_lsq_spline

from pdesift.numerics.smoothing import SplineSmoother, tikhonov_smooth
from pdesift.numerics.splines import b_splines


def normal(shape, dtype):
    real, imag = np.random.default_rng(0).normal(size=(2, *shape))
    return real + 1j * imag if dtype is complex else real


def test_b_splines_agree_with_scipy():
    rng = np.random.default_rng(0)
    knots, points = np.r_[[0] * 8, np.sort(rng.random(9)), [1] * 8], np.r_[0, rng.random(50), 1]
    expected = BSpline.design_matrix(points, knots, 7).toarray()
    assert b_splines(points, knots, 7).toarray() == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("dtype", [float, complex])
def test_an_unpenalised_spline_is_scipys_least_squares_spline(dtype):
    x, sites, points = np.linspace(0, 1, 90) ** 1.2, np.linspace(0, 1, 20), np.linspace(0, 1, 33)
    values = normal((4, 90, 3), dtype)
    expected = make_lsq_spline(x, values, np.r_[[0] * 8, sites[4:-4], [1] * 8], 7, axis=1)(points)
    np.testing.assert_allclose(SplineSmoother(x, sites, points)(values, 1), expected, atol=1e-8)


def test_a_penalised_spline_minimises_its_objective():
    x, values = np.linspace(0, 1, 50), normal((50,), float)
    sites = x[::7]
    basis = BSpline.design_matrix(x, np.r_[[0] * 4, sites[2:-2], [1] * 4], 3).toarray()
    stacked = np.vstack([basis, 0.5 * np.diff(np.eye(8), 4, axis=0)])
    expected = basis @ np.linalg.lstsq(stacked, np.r_[values, np.zeros(4)])[0]
    np.testing.assert_allclose(SplineSmoother(x, sites, x, 0.25)(values, 0), expected, atol=1e-10)


@pytest.mark.parametrize("dtype", [float, complex])
def test_tikhonov_smoothing_minimises_its_objective(dtype):
    lines = normal((40, 3), dtype)
    stacked = np.vstack([np.eye(40), 4 * np.diff(np.eye(40), 2, axis=0)])
    expected = np.linalg.lstsq(stacked, np.vstack([lines, np.zeros((38, 3))]))[0]
    np.testing.assert_allclose(tikhonov_smooth(lines, 16), expected, atol=1e-12)
