"""Sums as one term, and coefficients that vary with two axes or with the field."""

import numpy as np
import pytest
import xarray as xr
from support.curved import viscous
from support.fields import coefficients, with_noise
from support.opening import open_runs
from support.sampling import scattered
from support.solving import WAVES, X, d, solved

import pdesift
from pdesift.core import storage
from pdesift.core.search import Search
from pdesift.stages import build_library, library_from_dataset, regress


def groups(result):
    return {entry.group.text: entry.coefficient for entry in result.equations[0].groups}


def plane(along_x, along_y):
    rng, axes = np.random.default_rng(0), {"t": np.linspace(0, 1, 24), "x": X[::3], "y": X[::3]}
    t, x, y = np.ix_(*axes.values())
    values = sum(
        np.cos(k * x + m * y + rng.uniform(0, 7)) * np.exp(-(along_x * k**2 + along_y * m**2) * t)
        for k, m in rng.uniform(-3, 3, (12, 2))
    )
    return with_noise(xr.DataArray(values, axes, name="u"), 0.02)


def test_equal_coefficients_are_fitted_as_one_and_others_are_not():
    assert groups(pdesift.discover(plane(0.2, 0.2))) == pytest.approx({"laplacian(u)": 0.2}, 0.01)
    result = pdesift.discover(plane(0.2, 0.22))
    assert not groups(result)
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.2, "u_yy": 0.22}, 0.01)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("u*(1 - u)", lambda u: u * (1 - u)),
        ("d_x(u**2*u_x)", lambda u: d(u**2 * d(u))),
        ("div(exp(u)*grad(u))", lambda u: d(np.exp(u) * d(u))),
    ],
)
def test_an_offered_sum_has_one_coefficient_also_through_a_file(text, term, tmp_path):
    data = solved(lambda u, t: 0.2 * term(u) - 0.5 * d(u), 0.6 + 0.5 * WAVES)
    search = Search(terms=[text, "u_x", "u_xx", "u"])
    library = build_library(open_runs(with_noise(data, 0.01)), search, "weak")
    storage.write(library.to_dataset(), tmp_path / "library.nc")
    result = regress(library_from_dataset(storage.read(tmp_path / "library.nc"), "weak"), "subsets")
    assert groups(result) == pytest.approx({text: 0.2}, rel=0.02)
    assert list(map(str, result.equations[0].ungrouped)) == ["u_x"]


def test_an_offered_sum_on_scattered_samples():
    def front(t, x):
        return 1 / (1 + np.exp(-np.sin(x) - 1.5 * t))

    result = pdesift.discover(scattered(front, 400), terms=["u*(1 - u)", "u_xx", "1"])
    assert groups(result) == pytest.approx({"u*(1 - u)": 1.5}, rel=0.03)


def test_a_diffusivity_that_varies_with_the_field():
    data = solved(lambda u, t: d(0.1 * (1.2 + np.tanh(2 * u)) * d(u)), duration=1)
    (equation,) = pdesift.discover(with_noise(data, 0.002), vary="u").equations
    u = equation.coordinate
    assert set(coefficients(equation)) == {"u_xx", "u_x**2"}
    assert equation.coefficients["u_xx"] == pytest.approx(0.1 * (1.2 + np.tanh(2 * u)), abs=0.01)


def test_a_source_that_varies_in_space_and_time():
    data = solved(lambda u, t: 0.1 * d(u, 2) - 0.6 * d(u) + 0.3 * np.sin(X - t), duration=3)
    (equation,) = pdesift.discover(with_noise(data, 0.002), vary="x,t").equations
    x, t = equation.grid.values()
    assert equation.varies_along == ("x", "t")
    assert equation.coefficients["1"] == pytest.approx(0.3 * np.sin(x[:, None] - t), abs=0.05)
    assert np.ptp(equation.coefficients["u_xx"]) == 0


def test_the_error_band_covers_a_varying_coefficient():
    data, inside = solved(lambda u, t: (0.1 + 0.05 * np.sin(X)) * d(u, 2) - 0.7 * d(u)), []
    for seed in range(10):
        (equation,) = pdesift.discover(with_noise(data, 0.02, seed), vary="x").equations
        miss = equation.coefficients["u_xx"] - 0.1 - 0.05 * np.sin(equation.coordinate)
        inside.append(np.mean(abs(miss) < 1.96 * equation.stderr["u_xx"]))
    assert 0.8 < np.mean(inside) <= 0.99


@pytest.mark.parametrize("vary", ["q", "x,x", "x,u", "x,t,u", ""])
def test_what_cannot_vary_is_refused(vary):
    with pytest.raises(pdesift.InputError, match="cannot vary along"):
        pdesift.discover(solved(lambda u, t: -d(u)), vary=vary)


@pytest.mark.parametrize("count", [None, 400])
def test_a_scalar_of_the_runs_is_a_factor_even_if_one_is_zero(count):
    runs = [viscous(nu) for nu in (0, 0.1, 0.2)]
    if count:
        runs = [run.to_dataframe().reset_index().sample(count, random_state=0) for run in runs]
    (equation,) = pdesift.discover(runs).equations
    assert coefficients(equation) == pytest.approx({"u_x": -0.5, "nu*u_xx": 1}, rel=0.01)


def test_listed_terms_that_hold_the_field_stay_when_coefficients_vary_with_it():
    data = with_noise(solved(lambda u, t: 0.1 * d(u, 2) - u * d(u)), 0.005)
    (equation,) = pdesift.discover(data, vary="u", terms=["u*u_x", "u_xx"]).equations
    assert equation.coefficients["u*u_x"] == pytest.approx(-1, rel=0.02)


def test_no_sum_may_hold_the_left_hand_side():
    with pytest.raises(pdesift.InputError, match="its own equation"):
        pdesift.discover(solved(lambda u, t: -d(u)), terms=["u_t + u_x", "u_x"])
