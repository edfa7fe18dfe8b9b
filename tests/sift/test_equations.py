"""Equations with exact solutions, found through outliers with default settings."""

import numpy as np
import pytest
import xarray as xr
from scipy.integrate import solve_ivp
from support.fields import (
    BURGERS,
    T,
    X,
    burgers,
    coefficients,
    field,
    real,
    waves,
    with_noise,
    with_outliers,
)

import pdesift


def assert_found(result, *tables, tolerance=1e-3):
    assert result.status == "found"
    assert [coefficients(e) for e in result.equations] == [
        pytest.approx(table, rel=tolerance) for table in tables
    ]


def test_clean_data_gives_seven_digits():
    assert_found(pdesift.discover(field(burgers)), BURGERS, tolerance=1e-7)


def test_heavy_noise():
    data = with_noise(field(real(waves(lambda k: -2j * k - 0.1 * k**2))), 0.5)
    assert_found(pdesift.discover(data), {"u_x": -2, "u_xx": 0.1}, tolerance=0.06)


def test_powers_and_derivatives_to_six():
    data = with_outliers(with_noise(field(burgers), 0.01), seed=1)
    assert_found(pdesift.discover(data, degree=6, order=6), BURGERS, tolerance=0.03)


def test_a_complex_field():
    data = field(waves(lambda k: -(0.1 + 0.5j) * k**2))
    assert_found(pdesift.discover(with_outliers(data)), {"u_xx": 0.1 + 0.5j})


def test_a_damped_wave():
    data = field(real(waves(lambda k: -0.2 + 1j * np.sqrt(4 * k**2 - 0.04))))
    assert_found(pdesift.discover(with_outliers(data), lhs="u_tt"), {"u_xx": 4, "u_t": -0.4})


def test_sine_gordon():
    def collision(t, x):
        gamma = 1 / np.sqrt(1 - 0.6**2)
        return 4 * np.arctan(np.sinh(0.6 * gamma * t) / (0.6 * np.cosh(gamma * x)))

    data = with_outliers(field(collision, t=np.linspace(-6, 6, 121)))
    assert_found(pdesift.discover(data, lhs="u_tt", extra=["sin(u)"]), {"u_xx": 1, "sin(u)": -1})


def test_a_product_that_is_no_flux():
    """By the Cole-Hopf transform, the logarithm of a solution of the heat equation."""
    heat = real(waves(lambda k: -0.3 * k**2))
    data = field(lambda t, x: np.log(12 + heat(t, x)))
    assert_found(pdesift.discover(with_outliers(data)), {"u_xx": 0.3, "u_x**2": 0.3})


def test_a_shock():
    def n_wave(t, x):
        return np.where((x > -4) & (x + 4 < np.sqrt(30 * (t + 1))), (x + 4) / (t + 1), 0.0)

    assert_found(pdesift.discover(with_outliers(field(n_wave))), {"u*u_x": -1}, tolerance=0.01)


def test_a_large_offset():
    table = {"u_x": 300, "u*u_x": -1, "u_xx": 0.2}
    assert_found(pdesift.discover(with_outliers(field(burgers) + 300)), table)


def test_a_weak_term_in_precise_data():
    data = field(real(waves(lambda k: -2j * k - 0.3 * k**2 - 0.002)))
    assert_found(pdesift.discover(data), {"u_x": -2, "u_xx": 0.3, "u": -0.002})


@pytest.mark.parametrize("kind", ["stretched", "jittered"])
def test_an_uneven_grid(kind):
    jitter = np.random.default_rng(0).uniform(-0.035, 0.035, len(X))
    x = X + (1.2 * np.sin(X / 2) if kind == "stretched" else jitter)
    data = field(burgers, t=2 * (T / 2) ** 1.3, x=x)
    assert_found(pdesift.discover(with_outliers(data)), BURGERS)


def test_a_hole_and_scattered_gaps():
    data = with_outliers(field(burgers))
    data = data.where(np.random.default_rng(5).random(data.shape) > 0.05)
    data[40:60, 60:80] = np.nan
    assert_found(pdesift.discover(data), BURGERS)


def plane_waves(rate):
    rng = np.random.default_rng(0)
    coordinates = {
        "t": np.linspace(0, 2, 36),
        "x": np.linspace(0, 7, 56),
        "y": np.linspace(0, 6, 48),
    }
    t, x, y = np.ix_(*coordinates.values())
    total = sum(
        rng.normal() * np.exp(1j * (k * x + m * y + rng.uniform(0, 7)) + rate(k, m) * t)
        for k, m in rng.uniform(-2.5, 2.5, (14, 2))
    )
    return xr.DataArray(total, coordinates, name="u")


def test_two_fields_in_two_dimensions():
    wave = plane_waves(lambda k, m: 2j - 0.1 * k**2 - 0.2 * m**2)
    data = xr.Dataset({"u": with_outliers(wave.real), "v": with_outliers(wave.imag, seed=1)})
    tables = {"v": -2, "u_xx": 0.1, "u_yy": 0.2}, {"u": 2, "v_xx": 0.1, "v_yy": 0.2}
    assert_found(pdesift.discover(data), *tables)


def test_a_field_around_a_masked_obstacle():
    data = plane_waves(lambda k, m: -1j * k - 0.1 * (k**2 + m**2)).real
    data = with_outliers(data).where((data.x - 3) ** 2 + (data.y - 3) ** 2 > 0.5)
    assert_found(pdesift.discover(data), {"u_x": -1, "u_xx": 0.1, "u_yy": 0.1}, tolerance=0.005)


def test_three_space_dimensions():
    rng = np.random.default_rng(0)
    coordinates = {"t": np.linspace(0, 1, 16)} | {dim: np.linspace(0, 5, 20) for dim in "xyz"}
    t, x, y, z = np.ix_(*coordinates.values())
    values = sum(
        np.cos(k * (x - t) + m * y + n * z + rng.uniform(0, 7)) * np.exp(-0.2 * (m**2 + n**2) * t)
        for k, m, n in rng.uniform(-2, 2, (20, 3))
    )
    data = with_outliers(xr.DataArray(values, coordinates), share=0.03)
    assert_found(pdesift.discover(data), {"u_x": -1, "u_yy": 0.2, "u_zz": 0.2}, tolerance=0.01)


def test_a_measured_rate_is_repaired_and_used():
    rate = field(lambda t, x: (burgers(t + 1e-5, x) - burgers(t - 1e-5, x)) / 2e-5)
    data = xr.Dataset({"u": with_outliers(field(burgers)), "u_t": with_outliers(3 * rate, seed=1)})
    assert_found(pdesift.discover(data), {"u*u_x": -3, "u_xx": 0.6})


def test_two_solitons_on_different_grids_give_kdv():
    def soliton(c):
        return lambda t, x: c / 2 / np.cosh(np.sqrt(c) / 2 * (x - c * t + 2)) ** 2

    runs = [field(soliton(1)), field(soliton(3), T[:70], np.linspace(-7, 7, 230))]
    assert_found(pdesift.discover(runs), {"u*u_x": -6, "u_xxx": -1})


def varying_in_time(t, x):
    return real(waves(lambda k: -0.1 * k**2))(t, x - t + np.cos(3 * t) / 6)


def test_a_coefficient_that_varies_in_time():
    (equation,) = pdesift.discover(with_outliers(field(varying_in_time)), vary="t").equations
    assert np.ptp(equation.coordinate) >= 0.8 * np.ptp(T)
    found = coefficients(equation)
    assert set(found) == {"u_x", "u_xx"}
    assert found["u_x"] == pytest.approx(-1 - np.sin(3 * equation.coordinate) / 2, rel=1e-3)
    assert found["u_xx"] == pytest.approx(0.1, rel=1e-3)


def test_a_coefficient_that_varies_in_space():
    """Along the characteristics of u_t = -c(x) u_x, u is a function of travel time less t."""
    travel = solve_ivp(
        lambda x, _: 1 / (2 + np.sin(x)), X[[0, -1]], [0], t_eval=X, rtol=1e-11, atol=1e-11
    )
    data = field(lambda t, _: real(waves(lambda k: -1j * k))(t, travel.y[0]))
    (equation,) = pdesift.discover(with_outliers(data), vary="x").equations
    assert coefficients(equation) == {
        "u_x": pytest.approx(-2 - np.sin(equation.coordinate), rel=2e-3)
    }


def test_waves_that_run_mostly_one_way_get_a_second_order_equation():
    data = field(real(waves(lambda k: 2j * np.abs(k))))
    assert_found(pdesift.discover(data), {"u_xx": 4})


def test_terms_can_be_forced_in_and_left_out():
    data = with_noise(field(burgers), 0.02)
    forced = coefficients(pdesift.discover(data, include=["u_xxx"]).equations[0])
    assert forced == pytest.approx(BURGERS | {"u_xxx": 0}, abs=0.005)
    without = pdesift.discover(data, exclude=["u_xx"])
    assert "u_xx" not in coefficients(without.equations[0])


def test_the_full_covariance_lowers_the_error(monkeypatch):
    def errors():
        results = (pdesift.discover(with_noise(field(burgers), 0.1, seed=s)) for s in range(12))
        found = [coefficients(result.equations[0]) for result in results]
        return np.std([[own[t] / value for t, value in BURGERS.items()] for own in found], 0)

    with_it = errors()
    monkeypatch.setattr("pdesift.sift.weak_fit.full_covariance.MAX_ROWS", 0)
    assert (with_it < errors()).all()


def test_a_high_derivative_does_not_vouch_for_itself_in_many_small_blocks():
    axes = {"t": np.linspace(0, 3, 40)} | dict.fromkeys("xyz", np.linspace(0, 6, 44))
    t, *space = np.meshgrid(*axes.values(), indexing="ij", sparse=True)
    rng, u = np.random.default_rng(0), 0
    for _ in range(14):
        k, phase = rng.uniform(-2, 2, 3), rng.uniform(0, 7)
        wave = np.exp(1j * (phase + k[0] * space[0] + k[1] * space[1] + k[2] * space[2]))
        u = u + (wave * np.exp((-0.5j * k[0] - 0.05 * k @ k) * t)).real
    result = pdesift.discover(with_noise(xr.DataArray(u, axes, name="u"), 0.01, seed=99))
    assert_found(result, {"u_x": -0.5, "u_xx": 0.05, "u_yy": 0.05, "u_zz": 0.05}, tolerance=0.003)


def test_varying_coefficients_from_thinned_rows(monkeypatch):
    data = with_noise(field(lambda t, x: real(waves(lambda k: -1j * k))(t + t**2 / 4, x)), 0.01)
    whole = pdesift.discover(data, vary="t", terms=["u_x"])
    rows = whole.diagnostics["rows"]
    monkeypatch.setattr("pdesift.sift.weak_form.patching.MAX_VARYING_ROWS", rows // 2)
    thin = pdesift.discover(data, vary="t", terms=["u_x"])
    (equation,) = thin.equations
    assert thin.diagnostics["rows"] < 0.7 * rows
    assert equation.coefficients["u_x"] == pytest.approx(-1 - equation.grid["t"] / 2, rel=0.02)
