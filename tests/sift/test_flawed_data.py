"""Data whose flaws are not white noise: a solver's own error, offsets, rounding, uneven grids."""

import numpy as np
import pytest
import xarray as xr
from scipy.integrate import solve_ivp
from scipy.special import erfc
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


def found(data, status="found", **options):
    result = pdesift.discover(data, **options)
    assert result.status == status
    return {str(term): value for term, value in result.equations[0].major.items()}


def by_central_differences(rate, start, x):
    def step(t, u):
        wide, h = np.pad(u, 1, mode="reflect"), x[1] - x[0]
        return rate(t, u, (wide[2:] - wide[:-2]) / (2 * h), np.diff(wide, 2) / h**2)

    t = np.linspace(0, 6, 90)
    solution = solve_ivp(step, (0, 6), start, t_eval=t, rtol=1e-9, atol=1e-11)
    return xr.DataArray(solution.y.T, {"t": t, "x": x}, name="u")


def test_a_solvers_truncation_error_is_not_taken_for_physics():
    x = np.linspace(-7, 8, 120)
    data = by_central_differences(lambda t, u, u_x, u_xx: 0.1 * u_xx - u * u_x, np.exp(-(x**2)), x)
    assert found(data) == pytest.approx({"u*u_x": -1, "u_xx": 0.1}, rel=0.05)


def test_slow_variation_is_not_hidden_by_noise():
    x = np.linspace(-7, 8, 240)
    data = by_central_differences(
        lambda t, u, u_x, u_xx: 0.1 * u_xx - (1 + 0.3 * np.sin(2 * t)) * u * u_x, np.exp(-(x**2)), x
    )
    result = pdesift.discover(with_noise(data, 0.1))
    (equation,) = result.equations
    assert equation.varies_along == "t"
    speed = 1 + 0.3 * np.sin(2 * equation.coordinate)
    assert equation.coefficients["u*u_x"] == pytest.approx(-speed, abs=0.15)


def test_weak_diffusion_beside_fast_drift():
    data = field(real(waves(lambda k: -5j * k - 0.005 * k**2)))
    (equation,) = pdesift.discover(data).equations
    assert coefficients(equation) == pytest.approx({"u_x": -5, "u_xx": 0.005}, rel=1e-3)
    assert equation.status == "found" and set(map(str, equation.minor)) == {"u_xx"}


def test_cooling_in_kelvin_has_the_lowest_degree():
    data = with_noise(field(real(waves(lambda k: -0.5 - 0.1 * k**2))), 0.05) + 293
    # Over so small a range, u**2 is as good a line as u.
    assert found(data, "ambiguous") == pytest.approx({"1": 146.5, "u": -0.5, "u_xx": 0.1}, rel=0.03)


def test_an_offset_of_one_atmosphere():
    # Beside so fast a drift, u*u_xx is as good as u_xx.
    terms = found(field(burgers) + 101325, "ambiguous")
    assert terms == pytest.approx(BURGERS | {"u_x": 101325}, rel=1e-3)


def test_coarsely_rounded_values():
    data = field(real(waves(lambda k: -2j * k - 0.1 * k**2)))
    assert found((3 * data / data.std()).round()) == pytest.approx(
        {"u_x": -2, "u_xx": 0.1}, rel=0.03
    )


def test_noise_at_random_times_and_places():
    rng = np.random.default_rng(0)
    t, x = np.sort(rng.uniform(0, 2, 90)), np.sort(rng.uniform(-6, 8, 170))
    data = with_noise(field(real(waves(lambda k: -2j * k - 0.1 * k**2)), t, x), 0.05)
    assert found(data) == pytest.approx({"u_x": -2, "u_xx": 0.1}, rel=0.03)


@pytest.mark.parametrize(("order", "table"), [(1, {"u_xx": 1}), (2, {"u_xxxx": -1})])
def test_a_string_and_a_beam_of_four_modes_in_noise(order, table):
    def modes(t, x):
        return sum(np.cos(j**order * t + j) * np.sin(j * x) / j for j in range(1, 5))

    data = field(modes, np.linspace(0, 20 / order**2, 240), np.linspace(0, np.pi, 110))
    assert found(with_noise(data, 0.03), lhs="u_tt") == pytest.approx(table, rel=0.02)


def test_one_noisy_mode_is_said_to_be_ambiguous():
    result = pdesift.discover(with_noise(field(lambda t, x: np.exp(-t) * np.sin(2 * x)), 0.05))
    assert {"u_xx"} in [set(coefficients(e)) for e in result.equations[0].alternatives]


def test_refills_beside_a_shock_do_not_ring():
    clean = field(lambda t, x: np.where(x < 0.3 * t, 1 + x / 20, 0.0))
    for seed in range(3):
        repaired, _ = pdesift.repair(with_outliers(clean, seed=seed))
        assert np.abs(repaired[5:-5, 5:-5] - 0.5).max() < 1.1


def test_an_obstacle_of_zeros_is_masked_though_outliers_hit_it():
    data = field(real(waves(lambda k: -2j * k - 0.1 * k**2))).where((X < 0) | (X > 1), 0.0)
    assert found(with_outliers(data)) == pytest.approx({"u_x": -2, "u_xx": 0.1}, rel=1e-3)


def test_a_flow_without_divergence_gives_products_not_fluxes():
    """A blob in a rotating flow turns with it as it spreads."""
    coordinates = {"t": T[::3], "x": np.linspace(-3, 3, 40), "y": np.linspace(-3, 3, 42)}
    t, x, y = np.meshgrid(*coordinates.values(), indexing="ij")
    turned = (x + 1j * y) * np.exp(-1j * t)
    blobs = sum(
        np.exp(-(np.abs(turned - centre) ** 2) / (0.4 * (t + age))) / (t + age)
        for centre, age in [(1, 1.5), (-1 + 1j, 2), (-1.2j, 1)]
    )
    arrays = {"u": blobs, "a": -y, "b": x}
    data = xr.Dataset({name: (list(coordinates), v) for name, v in arrays.items()}, coordinates)
    expected = {"a*u_x": -1, "b*u_y": -1, "u_xx": 0.1, "u_yy": 0.1}
    assert found(data, lhs="u_t") == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_diffusion_from_a_step_is_not_hidden_by_the_noise_of_its_derivative(seed):
    t, x = np.linspace(0, 2, 101), np.linspace(0, 1, 101)
    data = field(lambda t, x: erfc(x / np.sqrt(0.4 * t + 1e-12)), t, x)
    result = pdesift.discover(with_noise(data, 0.1, seed))
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.1}, rel=0.05)


@pytest.mark.parametrize("seed", range(2))
def test_fronts_that_fall_between_the_sensors_do_not_hide_their_viscosity(seed):
    result = pdesift.discover(with_noise(field(burgers, x=np.linspace(-6, 8, 20)), 0.01, seed))
    assert result.status != "found" or set(coefficients(result.equations[0])) == set(BURGERS)


def test_the_gaps_between_random_sensors_add_no_term():
    x = np.sort(np.random.default_rng(4).uniform(-6, 8, 150)[120:])
    result = pdesift.discover(field(real(waves(lambda k: -1j * k - 0.1 * k**2, 4)), x=x))
    assert coefficients(result.equations[0]) == pytest.approx({"u_x": -1, "u_xx": 0.1}, rel=0.01)


def test_the_errors_hold_what_a_minor_term_changes():
    data = field(real(waves(lambda k: -1j * k - 0.1 * k**2 - 0.001 * k**4)))
    (equation,) = pdesift.discover(data).equations
    (short,) = pdesift.discover(data, terms=["u_x", "u_xx"]).equations
    assert set(map(str, equation.minor)) == {"u_xxxx"}
    shift = abs(short.coefficients["u_xx"] - equation.coefficients["u_xx"])
    assert 0.5 * shift < equation.stderr["u_xx"] < 2 * shift
