import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import savgol_filter
from support.exact_runs import line, run_of

from pdesift.classic.pointwise_form.derivative_settings import differentiator
from pdesift.classic.pointwise_form.derivatives import SCHEMES, Differentiator, derivative_matrix
from pdesift.core.errors import InputError

X = np.linspace(0, 2 * np.pi, 256, endpoint=False)


def derivative(values, order, scheme, degree=None, width=None, x=X):
    """The derivative clear of the margins, and the indices at which it was taken."""
    run = run_of({"t": np.arange(3.0), "x": x}, u=lambda t, _: 0 * t + values)
    along = differentiator(run, "x", scheme, degree, width)
    at = np.arange(along.margin + 3, len(x) - along.margin - 3)
    return along.apply(run.u.values, order, 1, at)[0], at


@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_differentiates_a_complex_wave(scheme, order):
    found, at = derivative(np.exp(2j * X), order, scheme)
    # Tikhonov's penalty bends the ends, and high derivatives feel that far inside.
    inner = slice(30, -30) if scheme == "tikhonov" else slice(None)
    np.testing.assert_allclose(found[inner], ((2j) ** order * np.exp(2j * X[at]))[inner], rtol=0.01)


@pytest.mark.parametrize(
    ("scheme", "width"), [("polynomial", None), ("gaussian", 4), ("tikhonov", 6), ("spectral", 24)]
)
def test_smoothing_beats_finite_differences_under_noise(scheme, width):
    noisy = np.sin(2 * X) + 0.02 * np.random.default_rng(0).normal(size=X.size)
    errors = [
        np.std(found - 2 * np.cos(2 * X[at]))
        for found, at in (
            derivative(noisy, 1, scheme, width=width),
            derivative(noisy, 1, "finite_difference"),
        )
    ]
    assert errors[0] < errors[1] / 3


@pytest.mark.parametrize("accuracy", [2, 4])
def test_finite_differences_have_their_order_of_accuracy(accuracy):
    errors = []
    for x in (X[::4], X[::2]):
        found, at = derivative(np.sin(x), 3, "finite_difference", accuracy, x=x)
        errors.append(np.abs(found + np.cos(x[at])).max())
    assert np.log2(errors[0] / errors[1]) == pytest.approx(accuracy, abs=0.1)


def test_polynomials_equal_savitzky_golay():
    values = np.random.default_rng(0).normal(size=X.size)
    ours = Differentiator("x", X, "polynomial", 5, 7).apply(values, 2, 0, np.arange(X.size))
    np.testing.assert_allclose(ours, savgol_filter(values, 15, 5, 2, X[1]), atol=1e-6)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10**6), st.integers(0, 4), st.integers(3, 8))
def test_polynomials_are_exact_on_any_uneven_axis(seed, order, reach):
    rng = np.random.default_rng(seed)
    x = np.cumsum(rng.uniform(0.02, 0.2, 30))
    polynomial = np.polynomial.Polynomial(rng.normal(size=6))
    found = derivative_matrix(x, order, 5, reach, np.arange(30)) @ polynomial(x)
    np.testing.assert_allclose(found, polynomial.deriv(order)(x), rtol=1e-6, atol=1e-5)


def test_chosen_window_grows_with_noise_and_with_resolution():
    def width(places, noise):
        run = run_of(line(20, places), u=lambda t, x: np.exp(np.cos(3 * x - t)))
        run += noise * np.random.default_rng(0).normal(size=run.u.shape)
        return differentiator(run, "x", "polynomial", None, None).width

    assert width(256, 0) < width(256, 1e-3) < width(1024, 1e-3)


def test_a_missing_cell_spoils_exactly_its_windows():
    values = np.where(np.arange(X.size) == 100, np.nan, np.sin(X))
    found, at = derivative(values, 1, "polynomial", 4, 5)
    assert at[np.isnan(found)].tolist() == list(range(95, 106))


@pytest.mark.parametrize("scheme", ["gaussian", "tikhonov", "spectral"])
def test_schemes_for_even_axes_refuse_others(scheme):
    with pytest.raises(InputError, match="unevenly spaced.*sift"):
        derivative(np.sin(X), 1, scheme, x=X**1.1)


@pytest.mark.parametrize("scheme", ["tikhonov", "spectral"])
def test_global_schemes_refuse_missing_cells(scheme):
    with pytest.raises(InputError, match="missing.*sift"):
        derivative(np.where(X[9] == X, np.nan, X), 1, scheme)
