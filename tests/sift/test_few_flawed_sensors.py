"""Flaws of a few sensors, which the joint fit must allow for."""

import re

import numpy as np
import pytest
from support.fields import BURGERS, burgers, coefficients, field, real, waves, with_noise

import pdesift

TIMES = np.linspace(0, 4, 60)


def rod(sensors=9, seed=0):
    """u_t = 0.2 u_xx, with 1% noise."""
    exact = field(real(waves(lambda k: -0.2 * k**2, seed)), TIMES, np.linspace(0, 4, sensors))
    return with_noise(exact, 0.01, seed)


def miscalibrated(data, offsets, gains, seed=0):
    b, g = np.random.default_rng(seed).normal(size=(2, data.shape[1]))
    return data * (1 + gains * g) + offsets * float(data.std()) * b


def note_on(result, words):
    (note,) = (note for note in result.notes if words in note)
    return note


def is_the_rod(result, tolerance=0.02):
    return coefficients(result.equations[0]) == pytest.approx({"u_xx": 0.2}, rel=tolerance)


@pytest.mark.parametrize("sensors", [9, 16])
@pytest.mark.parametrize("side", [1, -1])
def test_clipped_samples_are_left_out(sensors, side):
    data = rod(sensors) + 20
    result = pdesift.discover(side * data.clip(max=float(data.quantile(0.9))))
    assert result.status == "found" and is_the_rod(result)
    assert any("clipped" in note for note in result.notes)


def test_a_stuck_sensor_is_left_out_of_the_fit_but_not_blanked():
    data = rod()
    data[20:, 3] = data[20, 3]
    result = pdesift.discover(data)
    assert result.status == "found" and is_the_rod(result)
    assert note_on(result, "stuck").startswith(f"{100 * 40 / data.size:.2g}%")
    assert result.cleaned[0].u.notnull().all()


@pytest.mark.parametrize("value", [0, 85])
def test_a_sensor_that_fails_to_a_far_value_is_left_out(value):
    data = rod() + 20
    data[20:, 3] = value
    result = pdesift.discover(data)
    assert result.status == "found" and is_the_rod(result)


def test_a_wall_that_is_held_at_a_set_value_is_kept():
    def between_walls(t, x):
        return 20 + 40 * x + sum(20 * np.exp(-0.2 * k**2 * t) * np.sin(k * x) for k in (1, 2, 3))

    exact = field(between_walls, TIMES, np.linspace(0, np.pi, 5)).round(9)
    data = exact.copy()
    data[:, 1:-1] = with_noise(exact, 0.01)[:, 1:-1]
    result = pdesift.fit(data, "u_t = D*u_xx")
    assert result.parameters["D"].value == pytest.approx(0.2, rel=0.05)
    assert not any("leave them out" in note for note in result.notes)


def test_a_coarse_logger_is_neither_stuck_nor_clipped():
    data = rod()
    step = 0.1 * float(data.std())
    result = pdesift.discover(step * np.round(data / step))
    assert not any("leave them out" in note for note in result.notes)


@pytest.mark.parametrize("unit", [1e-6, 1e4])
@pytest.mark.parametrize(("offsets", "gains"), [(0.05, 0), (0, 0.05), (0.05, 0.05)])
def test_offsets_and_gains_are_calibrated_by_the_equation(offsets, gains, unit):
    data = unit * rod()
    result = pdesift.discover(miscalibrated(data, offsets, gains))
    assert result.status == "ambiguous" and is_the_rod(result)
    percent = re.search(r"gains by (\S+)%", note_on(result, "calibrated by")).group(1)
    assert float(percent) == pytest.approx(100 * gains, abs=2.5)


@pytest.mark.parametrize("seed", range(3))
def test_sound_sensors_are_not_calibrated(seed):
    result = pdesift.discover(rod(seed=seed))
    assert result.status == "found" and not any("calibrated" in note for note in result.notes)


def test_a_heater_is_not_calibrated_into_a_found_equation():
    data = rod()
    steady = 0.3 * float(data.std()) * np.tanh(3 * (data.x - 2))
    assert pdesift.discover(data + steady).status != "found"


def test_the_errors_of_a_fit_hold_the_gain_that_all_sensors_share():
    exact = field(burgers, TIMES, np.linspace(-2, 2.5, 10))
    data = miscalibrated(with_noise(exact, 0.003), 0, 0.05)
    parameters = pdesift.fit(data, "u_t = a*u*u_x + nu*u_xx").parameters
    for name, true in zip(("a", "nu"), BURGERS.values(), strict=True):
        assert abs(parameters[name].value - true) < 3 * parameters[name].stderr
    assert 0.4 < parameters["a"].stderr / (0.05 / 10**0.5) < 2.5


def test_large_gains_do_not_stand_in_for_a_wave_that_dies_with_depth():
    def soil(t, x):
        return sum(np.exp(-x * w**0.5) * np.cos(2 * w * t - x * w**0.5) for w in (1, 3.3))

    data = with_noise(field(soil, TIMES, np.linspace(0, 2, 7)), 0.02)
    result = pdesift.discover(data, exclude=["u_xx"])
    assert not any("calibrated" in note for note in result.notes)


def test_three_powers_may_be_a_series_as_the_joint_fit_tries_no_functions():
    def cooling(t, x):
        """u_t = -exp(u)."""
        return -np.log(t + np.exp(-np.sin(2 * x)))

    data = with_noise(field(cooling, TIMES / 2, np.linspace(0, 3, 8)), 0.01)
    assert pdesift.discover(data).status != "found"
