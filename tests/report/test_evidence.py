"""The report's own measurements, against exact solutions."""

import numpy as np
import pytest
from support.exact_runs import line, plume_run, run_of, schrodinger, waves
from support.planting import equations_for, planted

from pdesift.report.evidence.dispersion import dispersions
from pdesift.report.evidence.parts import fit_parts

ROD = {"t": np.linspace(0, 1, 101), "x": np.linspace(0, 1, 101)}


def rod(t, x):
    return sum(np.sin(k * np.pi * x) * np.exp(-0.1 * (k * np.pi) ** 2 * t) for k in range(1, 6))


def string(t, x):
    return sum(np.cos(k * x + k) * np.cos(k * t) * np.exp(-0.1 * t) for k in range(1, 5))


# The equations have wrong coefficients, which the measurement must not notice.
FREE = {
    "a plume that leaves": (plume_run(100, 128), "u_t", lambda k: -1j * k - 0.25 * k**2),
    "complex": (schrodinger(), "u_t", lambda k: -0.5j * k**2 - 0.4j * k),
    "cold ends": (run_of(ROD, u=rod), "u_t", lambda k: -0.1 * k**2),
    "standing waves": (run_of(line(100), u=string), "u_tt", lambda k: 1j * k - 0.1),
}


@pytest.mark.parametrize("name", FREE)
def test_free_waves_are_measured_without_the_coefficients(name):
    run, lhs, rate = FREE[name]
    (found,) = dispersions(equations_for(run, {lhs: {"u_xx": 7.0}}), run)
    assert not found.driven and len(found.at) >= 3
    measured = found.values.real + 1j * abs(found.values.imag) if lhs == "u_tt" else found.values
    np.testing.assert_allclose(measured, rate(found.at), rtol=0.01)
    np.testing.assert_allclose(
        found.curve[:, 0] ** (len(lhs) - 2), -7 * found.curve_at**2, atol=1e-9
    )


def test_driven_waves_give_the_damping_depth_of_each_frequency():
    def soil(t, x):
        return sum(np.exp(1j * w * t - np.sqrt(1j * w / 3) * x).real for w in (0.2, 0.5))

    run = run_of({"t": np.arange(600.0), "x": np.array([0, 1, 2, 4, 6, 9.0])}, u=soil)
    run += 0.02 * np.random.default_rng(0).standard_normal(run.u.shape)
    (found,) = dispersions(equations_for(run, {"u_t": {"u_xx": 2.0}}), run)
    assert found.driven
    np.testing.assert_allclose(found.at, [0.2, 0.5], rtol=0.01)
    np.testing.assert_allclose(found.values, -np.sqrt(1j * found.at / 3), rtol=0.03)
    np.testing.assert_allclose(found.curve[:, 0], -np.sqrt(1j * found.curve_at / 2))


def test_nothing_is_shown_of_noise_of_one_mode_or_of_a_nonlinear_equation():
    heat = {"u_t": {"u_xx": 0.1}}
    noise = run_of(ROD, u=lambda t, x: np.random.default_rng(0).standard_normal(x.shape))
    mode = run_of(ROD, u=lambda t, x: np.sin(np.pi * x) * np.exp(-t))
    for run, table in [(noise, heat), (mode, heat), (plume_run(), {"u_t": {"u*u_x": 1}})]:
        assert list(dispersions(equations_for(run, table), run)) == []


def test_the_parts_show_a_coefficient_that_changes():
    def field(t, x):
        return waves(lambda k: -0.1 * k**2)(np.where(t < 1, t, 1 + 3 * (t - 1)), x).real

    run = run_of(line(61), u=field)
    result = planted(run, {"u_t": {"u_xx": 0.2}})
    parts = fit_parts(result, None, [run], [run]).by_part
    assert parts["t: 0 to 1"]["u_xx"].value == pytest.approx(0.1, rel=0.01)
    assert parts["t: 1 to 2"]["u_xx"].value == pytest.approx(0.3, rel=0.01)


def test_a_complex_coefficient_has_two_numbers_in_each_run():
    runs = [schrodinger()] * 2
    parts = fit_parts(planted(runs[0], {"u_t": {"u_x": -1.0, "u_xx": 1j}}), None, runs, runs)
    values = {name: fit.value for name, fit in parts.by_part["run 2"].items()}
    assert values["Im of u_xx"] == pytest.approx(0.5, rel=1e-3)
    assert values["Re of u_xx"] == pytest.approx(0, abs=1e-3)
