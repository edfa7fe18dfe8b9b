"""Offsets and gains are planted in an exact solution, and the equation must see through them."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import solving
from support.fields import BURGERS, T, X, burgers, coefficients, field, real, waves, with_noise
from support.solving import WAVES, d, solved

import pdesift
from pdesift.sift.measurement.miscalibration import scatter
from pdesift.sift.weak_fit.shared_noise import _larger

HEAT = field(real(waves(lambda k: -0.1 * k**2)))


def miscalibrated(data, dim, offset, gain, seed=0):
    offsets, gains = (
        xr.DataArray(draws, dims=dim)
        for draws in np.random.default_rng([seed, 1]).normal(size=(2, data.sizes[dim]))
    )
    wrong = data * (1 + gain * gains) + offset * float(data.std()) * offsets
    return with_noise(wrong, 0.01, seed).rename("u")


def was_calibrated(result):
    return any("were calibrated" in note for note in result.notes)


@pytest.mark.parametrize("dim", ["t", "x"])
@pytest.mark.parametrize(("offset", "gain"), [(0.1, 0), (0, 0.1), (0.05, 0.05)])
def test_a_coefficient_is_far_more_precise_than_the_sensors(dim, offset, gain):
    result = pdesift.discover(miscalibrated(HEAT, dim, offset, gain))
    assert result.status == "found" and was_calibrated(result)
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.1}, rel=0.01)


@pytest.mark.parametrize("dim", ["t", "x"])
def test_the_errors_hold_what_a_common_gain_does_to_a_nonlinear_term(dim):
    exact, misses = solved(lambda u, t: 0.05 * d(u, 2) - u * d(u)), []
    for seed in range(12):
        (equation,) = pdesift.discover(miscalibrated(exact, dim, 0, 0.05, seed)).equations
        assert coefficients(equation) == pytest.approx({"u*u_x": -1, "u_xx": 0.05}, rel=0.03)
        misses.append((equation.coefficients["u*u_x"] + 1) / equation.stderr["u*u_x"])
    assert 0.4 < np.sqrt(np.mean(np.square(misses))) < 1.5


def test_the_viscosity_of_slow_fronts_shows_through_the_gains():
    results = [pdesift.discover(miscalibrated(field(burgers), "x", 0, 0.05, s)) for s in range(5)]
    for result in results:
        assert coefficients(result.equations[0]) == pytest.approx(BURGERS, rel=0.1)


def test_flicker_of_a_plane():
    t, x, y = np.meshgrid(T[::2], X[::4], X[::4], indexing="ij")
    draws = np.random.default_rng(0).uniform(-1.5, 1.5, (12, 3))
    u = sum(np.exp(-0.2 * (a**2 + b**2) * t) * np.cos(a * x + b * y + 9 * c) for a, b, c in draws)
    data = xr.DataArray(u, {"t": T[::2], "x": X[::4], "y": X[::4]})
    result = pdesift.discover(miscalibrated(data, "t", 0, 0.05))
    assert result.status == "found" and was_calibrated(result)
    assert coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.2, "u_yy": 0.2}, rel=0.01)


def test_a_missing_term_is_not_calibrated_away():
    fractional = field(real(waves(lambda k: -0.1 * np.abs(k) ** 1.5)))
    assert pdesift.discover(miscalibrated(fractional, "x", 0.05, 0.05)).status != "found"


@pytest.mark.parametrize("seed", range(3))
def test_a_decay_that_resembles_a_gain_of_the_frames_stays_a_major_term(seed):
    exact = field(real(waves(lambda k: -0.05 * k**2 - 0.3 - 0.5j * k)))
    result = pdesift.discover(miscalibrated(exact, "t", 0.05, 0.1, seed))
    assert was_calibrated(result)
    assert set(map(str, result.equations[0].major)) == {"u", "u_x", "u_xx"}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("dim", "source"),
    [("x", lambda t: 0.1 * np.sin(4 * solving.X)), ("t", lambda t: 0.15 * np.sin(3 * t))],
)
def test_a_source_is_not_calibrated_away(dim, source, seed):
    data = solved(lambda u, t: 0.1 * d(u, 2) + source(t))
    assert pdesift.discover(miscalibrated(data, dim, 0.05, 0, seed)).status != "found"


@pytest.mark.parametrize("step", [1, 2, 3])
def test_fine_detail_of_the_field_is_not_blamed_on_the_sensors(step):
    data = solved(lambda u, t: 0.02 * d(u, 2) + u - u**3, WAVES, 4)[:, ::step]
    assert not was_calibrated(pdesift.discover(with_noise(data, 0.003)))


def test_the_scatter_of_planted_offsets_and_gains():
    rng = np.random.default_rng(0)
    u = np.sin(np.linspace(0, 9, 60)[:, None] + np.linspace(0, 30, 2000))
    measured = u * rng.normal(1, 0.05, 2000) + rng.normal(0, 0.1, 2000)
    found = scatter(measured + rng.normal(0, 0.02, u.shape), u, np.hanning(2000))
    assert np.linalg.norm(found.factors, axis=0) == pytest.approx([0.1, 0.05], rel=0.15)
    assert found.noise == pytest.approx(0.02**2, rel=0.1)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(arrays(float, (2, 5, 2), elements=st.floats(-9, 9, allow_subnormal=False, width=16)))
def test_the_larger_of_two_singular_covariances_exceeds_both(roots):
    first, second = roots @ roots.swapaxes(1, 2)
    larger = _larger(_larger(first, second), second)
    assert all(np.linalg.eigvalsh(larger - own).min() > -1e-6 for own in (first, second))
