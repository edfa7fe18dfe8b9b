"""Data that was interpolated before it was saved is cut back to the points that were measured."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fields import BURGERS, T, X, burgers, coefficients, field, real, waves, with_noise

import pdesift
from pdesift.reading.to_runs import as_runs

SMOOTH = field(real(waves(lambda k: -1j * k - 0.1 * k**2)))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.sampled_from(["t", "x"]),
    st.sampled_from(["linear", "cubic"]),
    st.integers(5, 9),
    st.sampled_from([np.float32, np.float64]),
)
def test_the_measured_points_come_back(dim, method, step, dtype):
    measured = with_noise(SMOOTH, 0.02).isel({dim: slice(None, None, step)})
    fine = SMOOTH[dim].sel({dim: slice(None, measured[dim][-1])})
    (run,) = as_runs(measured.interp({dim: fine}, method=method).astype(dtype))
    np.testing.assert_allclose(run[dim], measured[dim], atol=1e-12)
    np.testing.assert_allclose(run.u, measured, atol=1e-5)


def test_sensors_between_the_saved_points_and_rounded_values():
    sensors = np.linspace(-6, 8, 40)
    data = with_noise(field(burgers, x=sensors), 0.02).interp(x=np.linspace(-6, 8, 400)).round(5)
    result = pdesift.discover(data)
    assert "Kept 40 of the 400 points along x" in " ".join(result.notes)
    assert result.status == "found"
    assert coefficients(result.equations[0]) == pytest.approx(BURGERS, rel=0.03)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(20, 150))
def test_copies_of_the_nearest_sensor_give_way_to_the_sensors(count):
    measured = with_noise(field(burgers, x=np.linspace(X[0], X[-1], count)), 0.02)
    (run,) = as_runs(measured.interp(x=X, method="nearest"))
    np.testing.assert_array_equal(run.u, measured)
    np.testing.assert_allclose(run.x, measured.x, atol=0.5 * (X[1] - X[0]))


def test_the_poles_stay_out_of_a_globe_that_repeats_its_sensors():
    places = {"t": T[:20], "lat": np.linspace(-90, 90, 37), "lon": np.arange(0, 360, 15.0)}
    coarse = xr.DataArray(np.random.default_rng(0).normal(size=(20, 37, 24)), places)
    fine = coarse.interp(lat=np.linspace(-90, 90, 181), method="nearest")
    (run,) = as_runs(fine, geometry="globe", radius=1)
    np.testing.assert_array_equal(run.u, coarse[:, 1:-1])


def layers(t, x):
    """Curved within each layer, with a kink between them."""
    return np.exp(-t) * np.abs(np.sin(np.pi * (x - X[0]) / (X[20] - X[0])))


@pytest.mark.parametrize(
    "data",
    [
        SMOOTH,
        SMOOTH.round(1),
        SMOOTH.round(3),
        field(layers),
        field(lambda t, x: (1 + t) * np.floor(x)),
        field(lambda t, x: np.abs((x - 4 * t * (X[1] - X[0]) / T[1]) % 20 - 10)),
        field(lambda t, x: x**2 + 2 * t),
        field(lambda t, x: np.abs(t % 0.4 - 0.2) * np.exp(-(x**2))),
        with_noise(SMOOTH, 0.01).where(np.arange(len(X)) % 8 != 5),
        with_noise(SMOOTH, 0.01).where(np.arange(len(T))[:, None] % 7 < 5),
        field(lambda t, x: t * x + (np.arange(len(x)) % 20 == 5)),
    ],
)
def test_kinks_steps_gaps_and_rounding_are_no_interpolation(data):
    assert as_runs(data)[0].u.shape == data.shape


def test_a_refusal_names_the_dropped_points():
    data = with_noise(SMOOTH, 0.02)[::12].interp(t=T[:97]).to_dataset().assign(level=SMOOTH * 0 + 1)
    with pytest.raises(pdesift.InputError, match="Kept 9 of the 97 points along t"):
        pdesift.discover(data, vary="x")


def test_repair_keeps_every_point():
    data = SMOOTH[:, ::6].interp(x=X[:-5])
    assert pdesift.repair(data)[0].shape == data.shape
