import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter
from support.exact_runs import (
    BURGERS,
    SCHRODINGER,
    burgers,
    coefficients,
    line,
    run_of,
    schrodinger,
    waves,
)

from pdesift.classic.least_squares import design_matrix
from pdesift.classic.lrstr import decompose
from pdesift.classic.pointwise import time_derivative
from pdesift.core.errors import InputError
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from pdesift.stages import build_library, regress

SOLVERS = [
    ("stridge", {}),
    ("stridge", {"normalize": False}),
    ("stridge", {"threshold": 0.05}),
    ("stridge", {"search": "holdout"}),
    ("stridge", {"search": "holdout", "normalize": False, "step": 0.05}),
    ("stls", {}),
    ("lasso", {}),
    ("lasso", {"strength": 0.03}),
    ("elastic_net", {}),
    ("greedy", {}),
    ("sgtr", {}),
    ("lrstr", {}),
]


def planted(dtype=float, noise=0.01):
    """A library of six random columns, and a target made of two of them."""
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(7, 40, 50))
    draws = draws + 1j * rng.normal(size=draws.shape) if dtype is complex else draws
    fields = dict(zip("uabcde", draws, strict=False))
    truth = {"a": 2.0, "d": -0.5j if dtype is complex else -0.5}
    fields["u_t"] = sum(c * fields[name] for name, c in truth.items()) + noise * draws[6]
    run = run_of(line(40, 50), **{name: lambda *_, f=f: f for name, f in fields.items()})
    run.u_t.attrs["role"] = "rate"
    return run, truth


def library_of(run, **search):
    return build_library([run], Search(lhs="u_t", terms=list("uabcde"), **search), "pointwise")


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize(("solver", "options"), SOLVERS[:-1])
def test_finds_planted_terms(solver, options, dtype):
    run, truth = planted(dtype)
    result = regress(library_of(run), solver, **options)
    assert coefficients(result) == pytest.approx(truth, abs=1e-3)
    assert result.status == "found" and result.diagnostics["converged"]


@pytest.mark.parametrize(("solver", "options"), SOLVERS)
def test_keeps_forced_terms(solver, options):
    run, truth = planted()
    result = regress(library_of(run, include=["b"]), solver, **options)
    assert set(coefficients(result)) == {*truth, "b"}


@pytest.mark.parametrize("dtype", [float, complex])
def test_blocks_give_the_textbook_fit_and_no_standard_errors(dtype, monkeypatch):
    monkeypatch.setattr(design_matrix, "BLOCK_ENTRIES", 1)
    run, truth = planted(dtype, noise=0.3)
    equation = regress(library_of(run), "stridge").equations[0]
    matrix = np.stack([run[name].values.ravel() for name in truth], axis=1)
    solution, (squares,), *_ = np.linalg.lstsq(matrix, run.u_t.values.ravel())
    np.testing.assert_allclose([*equation.coefficients.values()], solution, rtol=1e-9)
    assert not equation.stderr
    assert equation.explained == pytest.approx(1 - squares / np.linalg.norm(run.u_t) ** 2, abs=1e-4)


def test_greedy_drops_a_decoy_that_it_took_first():
    run, truth = planted()
    run["e"] = run.u_t + 0.3 * run.e
    run.e.attrs.clear()
    assert coefficients(regress(library_of(run), "greedy")) == pytest.approx(truth, abs=1e-3)


def with_outliers(values, size, seed=0):
    rng = np.random.default_rng(seed)
    hit = rng.random(values.shape) < 0.1
    return values + size * float(values.std()) * hit * rng.normal(size=values.shape)


@pytest.mark.parametrize(("exact", "truth"), [(burgers, BURGERS), (schrodinger, SCHRODINGER)])
def test_dlrsr_sees_through_outliers_in_the_field_and_in_its_rate(exact, truth):
    run = exact(line(100, 160))
    run["u_t"] = with_outliers(time_derivative(run, "u"), 2, seed=1).assign_attrs(role="rate")
    run["u"] = with_outliers(run.u, 1)
    result = Pipeline("dlrsr").run([run], Search(degree=2, order=3))[0]
    assert coefficients(result) == pytest.approx(truth, rel=0.02)
    history = json.loads(json.dumps(result.to_dict()))["diagnostics"]["history"]["u_t"]
    assert result.diagnostics["converged"]
    assert len(history["loss"]) == len(history["nuclear_norm"]) == result.diagnostics["iterations"]
    assert history["loss"][-1] < history["loss"][0]


def test_lrstr_returns_the_outliers_and_the_nuclear_norm_of_its_fit():
    run = burgers()
    rate = time_derivative(run, "u", time="finite_difference", time_degree=6)
    run["u_t"] = with_outliers(rate, 2).assign_attrs(role="rate")
    library = build_library([run], Search(), "pointwise")
    parts = decompose(library)
    assert float((parts.low_rank - rate).std()) < 0.02 * float(rate.std())
    np.testing.assert_allclose(parts.low_rank + parts.sparse, parts.rate, atol=1e-2)
    norm = regress(library, "lrstr").diagnostics["history"]["u_t"]["nuclear_norm"][-1]
    assert norm == pytest.approx(np.linalg.norm(parts.fitted, "nuc"), rel=1e-5)


def shape(z):
    return np.sin(z) + 0.6 * np.cos(2 * z + 1) + 0.3 * np.sin(3 * z)


@pytest.mark.parametrize("phase", [1, 1j])
@pytest.mark.parametrize("method", ["sgtr", "rsgtr", "dlrsr", "greedy"])
@pytest.mark.parametrize(
    ("along", "u", "speed"),
    [
        ("t", lambda t, x: shape(x + 2 * t + np.sin(2 * t) / 2), lambda t: 2 + np.cos(2 * t)),
        ("x", lambda t, x: shape(x + np.sin(x) / 2 + 3 * t), lambda x: 3 / (1 + np.cos(x) / 2)),
    ],
)
def test_varying_speed(along, u, speed, method, phase):
    run = phase * run_of(line(), u=u)
    result = Pipeline(method).run([run], Search(vary=along, degree=1, order=2))[0]
    (equation,) = result.equations
    assert equation.varies_along == along and set(coefficients(result)) == {"u_x"}
    np.testing.assert_allclose(coefficients(result)["u_x"], speed(equation.coordinate), rtol=0.01)


@pytest.mark.parametrize(("solver", "options"), [("lasso", {}), ("stridge", {"search": "holdout"})])
def test_constant_solvers_refuse_varying_coefficients(solver, options):
    with pytest.raises(InputError, match="constant coefficients only"):
        regress(build_library([burgers()], Search(vary="t"), "pointwise"), solver, **options)


@settings(derandomize=True, max_examples=8, deadline=None)
@given(*[st.integers(-9, 9)] * 3)
def test_units_change_only_the_coefficients_units(u_power, x_power, t_power):
    u_unit, x_unit, t_unit = 10.0**u_power, 10.0**x_power, 10.0**t_power
    run = burgers()
    run["u"] = with_outliers(run.u, 1)
    rescaled = (run * u_unit).assign_coords(x=run.x * x_unit, t=run.t * t_unit)
    plain, other = (coefficients(Pipeline("dlrsr").run([r], Search())[0]) for r in (run, rescaled))
    expected = {
        "u*u_x": plain["u*u_x"] * x_unit / t_unit / u_unit,
        "u_xx": plain["u_xx"] * x_unit**2 / t_unit,
    }
    assert other == pytest.approx(expected, rel=1e-4, abs=0)


def test_dlrsr_finds_diffusion_in_kelvin():
    run = run_of(line(), u=lambda t, x: 300 + waves(lambda k: -0.2 * k**2)(t, x).real)
    result = Pipeline("dlrsr").run([run], Search())[0]
    assert coefficients(result) == pytest.approx({"u_xx": 0.2}, rel=1e-3)


def test_an_equation_that_leaves_out_a_clear_term_is_not_called_found():
    result = regress(library_of(planted()[0]), "stridge", penalty=10)
    assert set(coefficients(result)) == {"a"} and result.equations[0].explained > 0.9
    assert result.status == "no_equation" and "lower `penalty`" in result.notes[-1]


def test_too_few_rows_per_coefficient_give_no_equation():
    result = Pipeline("dlrsr").run([burgers(line(12, 12))], Search(vary="x"))[0]
    assert result.status == "no_equation" and "too few" in result.notes[-1]


def test_a_setting_of_none_takes_the_default():
    run, truth = planted()
    assert set(coefficients(regress(library_of(run), "stridge", penalty=None))) == set(truth)


@pytest.mark.parametrize("smoothing", [0, 4])
@pytest.mark.parametrize("method", ["dlrsr", "str", "greedy"])
def test_noise_has_no_equation(method, smoothing):
    noise = gaussian_filter(np.random.default_rng(0).normal(size=(60, 96)), smoothing)
    result = Pipeline(method).run([run_of(line(), u=lambda t, x: noise)], Search())[0]
    assert result.status == "no_equation" and "sift" in result.notes[-1]


@pytest.mark.parametrize("method", ["dlrsr", "str", "lasso", "greedy"])
def test_a_steady_field_has_no_equation(method):
    result = Pipeline(method).run([run_of(line(), u=lambda t, x: np.sin(x) + 0 * t)], Search())[0]
    assert result.status == "no_equation"
    json.dumps(result.to_dict(), allow_nan=False)
