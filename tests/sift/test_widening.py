"""Equations that are no polynomial with constant coefficients, found without being asked for."""

import numpy as np
import pytest
import xarray as xr
from scipy.special import j0
from support.fields import T, burgers, coefficients, field, real, waves, with_noise
from support.solving import WAVES, X, d, solved

import pdesift
from pdesift.core.terms import Variable


def reaction(equation, u):
    """The sum of the terms without a derivative."""
    terms = {t: c for t, c in equation.major.items() if t.variables <= {Variable("u")}}
    return sum(c * term.evaluate(lambda _: u) for term, c in terms.items())


@pytest.mark.parametrize("level", [0, 0.01])
@pytest.mark.parametrize(
    ("function", "start"),
    [
        (lambda u: -0.4 * np.exp(1.3 * u), WAVES),
        (lambda u: 0.7 * np.sin(1.8 * u), 3 * WAVES),
        (lambda u: -0.6 * u / (0.5 + u), 1.2 + WAVES),
        (lambda u: -0.8 * u * np.log(u), 1.2 + WAVES),
        (lambda u: -0.9 * np.abs(u) * u, 2 * WAVES),
        (lambda u: -0.05 * u**5, 1.2 + WAVES),
        (lambda u: 0.9 * np.tanh(1.7 * u), 3 * WAVES),
    ],
)
def test_a_function_is_one_term_and_holds_beyond_the_data(function, start, level):
    data = solved(lambda u, t: 0.1 * d(u, 2) + function(u), start)
    result = pdesift.discover(with_noise(data, level))
    (equation,) = result.equations
    assert result.status in ("found", "ambiguous")[: 1 + bool(level)]
    assert len(equation.major) == 2 and equation.major["u_xx"] == pytest.approx(0.1, rel=0.02)
    beyond = np.linspace(start.min(), start.max() + 0.3 * np.ptp(start))
    assert np.linalg.norm(reaction(equation, beyond) - function(beyond)) < 0.03 * np.linalg.norm(
        function(beyond)
    )


def test_the_error_of_a_function_allows_for_its_inner_number():
    data, misses = solved(lambda u, t: 0.1 * d(u, 2) - 0.6 * u / (0.5 + u), 1.2 + WAVES), []
    for seed in range(8):
        (equation,) = pdesift.discover(with_noise(data, 0.01, seed)).equations
        term = next(term for term in equation.major if "/" in str(term))
        misses.append((equation.coefficients[term] + 0.6) / equation.stderr[term])
    assert 0.3 < np.sqrt(np.mean(np.square(misses))) < 2


def test_a_field_that_only_noise_takes_below_zero_gets_no_modulus():
    start = (WAVES - WAVES.min()) ** 2 / 2
    data = solved(lambda u, t: 0.1 * d(u, 2) - 0.8 * u**2 + 0.5 * u / (t + 1), start)
    result = pdesift.discover(with_noise(data.assign_coords(t=data.t + 1), 0.003))
    assert result.status == "found"
    assert set(coefficients(result.equations[0])) == {"u_xx", "u**2", "u/t"}


def test_a_string_that_stiffens():
    data = solved(lambda u, t: d(d(u) + 0.1 * d(u) ** 3), 0.6 * WAVES, 2, second_order=True)
    result = pdesift.discover(with_noise(data, 0.001))
    assert result.status == "ambiguous"  # as is any equation with a small, complicated term
    assert coefficients(result.equations[0]) == pytest.approx(
        {"u_xx": 1, "u_x**2*u_xx": 0.3}, rel=0.01
    )


def test_a_thin_film():
    data = solved(lambda u, t: -0.001 * d(u**3 * d(u, 3)), 1 + 0.5 * WAVES, 4)
    result = pdesift.discover(with_noise(data, 0.001))
    assert result.status == "found"
    assert coefficients(result.equations[0]) == pytest.approx(
        {"u**3*u_xxxx": -0.001, "u**2*u_x*u_xxx": -0.003}, rel=0.02
    )


def test_a_wave_equation_with_a_function():
    data = solved(lambda u, t: d(u, 2) - 2 * np.sin(u), 3 * WAVES, 6, second_order=True)
    result = pdesift.discover(data)
    (equation,) = result.equations
    assert (result.status, str(equation.lhs), len(equation.major)) == ("found", "u_tt", 2)
    assert reaction(equation, np.arange(5.0)) == pytest.approx(-2 * np.sin(range(5)), abs=1e-2)


def test_a_pipe_has_the_cylindrical_laplacian_as_one_term():
    k = np.array([0.7, 1.5, 2.4, 3.1])
    data = field(
        lambda t, x: (j0(k * x[..., None]) * np.exp(-0.2 * k**2 * t[..., None])).sum(-1),
        x=np.linspace(0.5, 6, 120),
    )
    (equation,) = pdesift.discover(with_noise(data, 0.005)).equations
    assert coefficients(equation) == pytest.approx({"u_xx": 0.2, "u_x/x": 0.2}, rel=0.01)
    assert len(equation.groups) == 1 and not equation.ungrouped


def test_a_varying_coefficient_is_found_beside_a_constant_one():
    data = solved(lambda u, t: (0.1 + 0.05 * np.sin(X)) * d(u, 2) - 0.7 * d(u))
    result = pdesift.discover(with_noise(data, 0.01))
    (equation,) = result.equations
    assert (result.status, equation.varies_along) == ("found", "x")
    truth = 0.1 + 0.05 * np.sin(equation.coordinate)
    assert equation.coefficients["u_xx"] == pytest.approx(truth, abs=0.005)
    assert np.ptp(equation.coefficients["u_x"]) == 0


def test_diffusion_that_runs_backward_in_part_of_the_domain_is_ill_posed():
    data = solved(lambda u, t: (0.02 + 0.04 * np.sin(X)) * d(u, 2), duration=0.2)
    result = pdesift.discover(with_noise(data, 0.0001), vary="x", terms=["u_xx"])
    assert result.status == "approximate" and "ill-posed" in " ".join(result.notes)


def test_a_source_may_be_the_offset_of_an_instrument():
    heat = field(real(waves(lambda k: -0.3 * k**2)))
    result = pdesift.discover(with_noise(heat + np.sin(3 * T)[:, None], 0.01))
    assert (result.status, result.equations[0].varies_along) == ("ambiguous", "t")
    assert coefficients(result.equations[0].alternatives[0]) == pytest.approx({"u_xx": 0.3}, 0.01)


def test_what_the_user_fixes_stays_fixed():
    data = solved(lambda u, t: 0.1 * d(u, 2) + 0.7 * np.sin(1.8 * u), 3 * WAVES)
    listed = pdesift.discover(data, terms=["u", "u**3", "u_xx"]).equations[0]
    assert set(coefficients(listed)) <= {"u", "u**3", "u_xx"}
    wave = solved(lambda u, t: d(u, 2), duration=6, second_order=True)
    assert str(pdesift.discover(wave, lhs="u_t").equations[0].lhs) == "u_t"
    assert pdesift.discover(data, vary="t").equations[0].varies_along == "t"


def test_a_settled_equation_is_not_widened():
    assert "widened_to" not in pdesift.discover(with_noise(field(burgers), 0.05)).diagnostics


def test_a_function_of_another_field():
    def v(t):
        return 1.2 + np.sin(X - t) * 0.9

    u = solved(lambda u, t: 0.1 * d(u, 2) - u * v(t) / (0.5 + v(t)), 1.2 + WAVES)
    data = xr.Dataset({"u": u, "v": u.copy(data=v(u.t.values[:, None]))})
    (equation,) = pdesift.discover(data, lhs="u_t").equations
    (uptake,) = (term for term in equation.major if str(term) != "u_xx")
    assert equation.coefficients[uptake] * uptake.evaluate(lambda _: 9.0) == pytest.approx(
        -81 / 9.5, 0.01
    )


def test_a_series_that_no_function_has_competed_with_is_not_found():
    data = solved(lambda u, t: 0.1 * d(u, 2) - 0.3 * np.exp(u))
    assert pdesift.discover(with_noise(data, 0.01), vary="x").status == "ambiguous"


def test_an_offset_does_not_make_a_polynomial_diffusivity_an_exponential():
    data = solved(lambda u, t: d(0.1 * (1 + u**2) * d(u)), 1 + 0.8 * WAVES, duration=1)
    result = pdesift.discover(with_noise(data, 0.005) + 20)
    assert result.status != "found" or "exp" not in str(result.equations[0].coefficients)


def test_an_excluded_function_stays_out_whatever_its_number():
    data = solved(lambda u, t: 0.1 * d(u, 2) - 0.3 * np.exp(1.3 * u))
    assert "exp" not in str(pdesift.discover(data, exclude=["exp(u)"]).equations[0].coefficients)


def test_a_hidden_field_is_not_found_as_a_second_order_equation():
    populations = (
        field(real(waves(lambda k, c=c: -c * k**2, seed))) for seed, c in enumerate((0.05, 1))
    )
    assert (
        pdesift.discover(sum(populations), settings={"library": {"form": "weak"}}).status != "found"
    )


@pytest.mark.parametrize("place", [0.3, 0.5, 0.7])
def test_other_physics_on_the_seam_of_two_blocks_is_noticed(place):
    x, t, rng = np.arange(2048) / 5, np.linspace(0, 3, 61), np.random.default_rng(0)
    k = 2 * np.pi * np.fft.rfftfreq(len(x), x[1])
    u = np.fft.irfft(np.fft.rfft(rng.normal(size=len(x))) * (k < 2))
    decay, rows = np.exp(-0.3 * t[1] * np.exp(-(((x - place * x[-1]) / 8) ** 4))), [u]
    for _ in t[1:]:
        rows.append(
            decay * np.fft.irfft(np.fft.rfft(decay * rows[-1]) * np.exp(-0.1 * k**2 * t[1]))
        )
    data = xr.DataArray(np.array(rows), {"t": t, "x": x}, name="u")
    result = pdesift.discover(with_noise(data, 0.01), terms=["u_xx"])
    assert result.status != "found" or result.equations[0].varies_along == "x"


@pytest.mark.parametrize(
    "truth", [{"u_xxx": -0.3, "u_xxxxx": -0.05}, {"u_xx": 0.2, "u_xxxx": 0.1, "u_xxxxxx": 0.012}]
)
def test_fifth_and_sixth_derivatives_unless_the_order_is_limited(truth):
    def rate(k):
        return sum(c * (1j * k) ** term.count("x") for term, c in truth.items())

    data = with_noise(field(real(waves(rate, count=20))), 0.001)
    result = pdesift.discover(data)
    assert result.status == "found"
    assert coefficients(result.equations[0]) == pytest.approx(truth, rel=0.02)
    limited = pdesift.discover(data, order=3).equations[0]
    assert max(str(term).count("x") for term in limited.coefficients if "*" not in str(term)) <= 3


def test_a_flow_that_turns():
    axis, t = np.linspace(-4, 4, 44), np.linspace(0, 3, 30)
    times, x, y = np.meshgrid(t, axis, axis, indexing="ij")
    places, widths = (x + 1j * y) * np.exp(-0.5j * times), 0.5 + 0.28 * times
    u = sum(np.exp(-(abs(places - c) ** 2) / widths) / widths for c in (1, 2j, -1.5 - 1j))
    data = with_noise(xr.DataArray(u, {"t": t, "x": axis, "y": axis}, name="u"), 0.01)
    truth = {"y*u_x": 0.5, "x*u_y": -0.5, "u_xx": 0.07, "u_yy": 0.07}
    assert coefficients(pdesift.discover(data).equations[0]) == pytest.approx(truth, rel=0.02)


def test_the_flux_of_a_growing_surface():
    data = solved(lambda u, t: -0.002 * d(u, 4) - 0.01 * d(d(u, 1) ** 2, 2), WAVES)
    truth = {"u_xxxx": -0.002, "u_xx**2": -0.02, "u_x*u_xxx": -0.02}
    assert coefficients(pdesift.discover(data).equations[0]) == pytest.approx(truth, rel=0.02)


def test_a_wider_term_is_kept_beside_a_flaw_that_is_not_understood():
    data = solved(lambda u, t: 0.1 * d(u, 2) - 0.05 * u**5, 1.2 + WAVES)
    hum = 0.05 * float(data.std()) * np.sin(60 * data.t)
    result = pdesift.discover(with_noise(data, 0.005) + hum)
    assert result.status == "approximate"
    assert coefficients(result.equations[0]) == pytest.approx(
        {"u_xx": 0.1, "u**5": -0.05}, rel=0.03
    )


def test_a_flow_that_varies_in_time_could_be_a_shaking_camera():
    still = real(waves(lambda k: -0.1 * k**2))
    result = pdesift.discover(field(lambda t, x: still(t, x - 0.1 * np.sin(5 * t))))
    assert result.status == "ambiguous"
    assert coefficients(result.equations[0].alternatives[0]) == pytest.approx({"u_xx": 0.1}, 0.01)


def test_the_error_of_finite_differences_is_no_sixth_derivative():
    def rate(k, step=0.15):
        square = (2 * np.sin(k * step / 2) / step) ** 2
        return -0.7 + 0.5 * square - 0.1 * square**2

    result = pdesift.discover(field(real(waves(rate, count=20))))
    truth = {"u": -0.7, "u_xx": -0.5, "u_xxxx": -0.1}
    assert result.status == "found"
    assert {str(t): c for t, c in result.equations[0].major.items()} == pytest.approx(truth, 0.1)


def test_a_nonlinear_term_that_varies_could_be_an_uneven_gain():
    data = solved(lambda u, t: 0.02 * d(u, 2) + 2 * u * (1 - u), 0.3 + 0.2 * WAVES)
    gain = 1 - 0.08 * np.linspace(-1, 1, data.shape[1]) ** 2
    assert pdesift.discover(with_noise(data * gain, 0.01)).status != "found"
