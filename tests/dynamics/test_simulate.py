"""The simulator on equations with exact solutions."""

import numpy as np
import pytest

from pdesift.core.errors import InputError
from pdesift.core.runs import names
from pdesift.core.storage import recorded
from pdesift.dynamics.simulation.simulate import simulate, simulate_equations
from pdesift.models.definition import Axis, Model, Varying, load_model

CIRCLE = Axis(0, 2 * np.pi, 16)
GRID = {"t": Axis(0, 1, 5), "x": CIRCLE}


def heat_in(*dims):
    return Model(
        "heat",
        {"u_t": {f"u_{dim}{dim}": 0.1 for dim in dims}},
        {"t": GRID["t"], **dict.fromkeys(dims, Axis(0, 2 * np.pi, 7))},
        lambda *space: np.sin(sum(space)),
    )


EXACT = {
    "two space axes": (heat_in("x", "y"), lambda r: np.exp(-0.2 * r.t) * np.sin(r.x + r.y)),
    "three space axes": (
        heat_in("x", "y", "z"),
        lambda r: np.exp(-0.3 * r.t) * np.sin(r.x + r.y + r.z),
    ),
    "second order, with a starting rate": (
        Model(
            "wave", {"u_tt": {"u_xx": 4}}, GRID, lambda x: {"u": np.sin(x), "u_t": -2 * np.cos(x)}
        ),
        lambda r: np.sin(-2 * r.t + r.x),
    ),
    "damped, from rest": (
        Model("damped", {"u_tt": {"u_xx": 1, "u_t": -2}}, GRID, np.sin),
        lambda r: (1 + r.t) * np.exp(-r.t) * np.sin(r.x),
    ),
    "two fields": (
        Model(
            "pair",
            {"u_t": {"v_x": 1}, "v_t": {"u_x": 1}},
            GRID,
            lambda x: {"u": np.sin(x), "v": np.sin(x)},
        ),
        lambda r: np.sin(r.t + r.x),
    ),
    "complex": (
        Model("plane", {"u_t": {"u_xx": 1j, "abs(u)**2*u": 3j}}, GRID, lambda x: np.exp(1j * x)),
        lambda r: np.exp(1j * (2 * r.t + r.x)),
    ),
    "coordinates as factors": (
        Model("growth", {"u_t": {"t*cos(x)*u": 1}}, GRID, np.ones_like),
        lambda r: np.exp(r.t**2 / 2 * np.cos(r.x)),
    ),
    "stiff term that varies in time": (
        Model("heat", {"u_t": {"u_xx": Varying("t", lambda t: 1 + t)}}, GRID, np.sin),
        lambda r: np.exp(-r.t - r.t**2 / 2) * np.sin(r.x),
    ),
    "input": (
        Model("forced", {"u_t": {"S": 1}}, GRID, np.zeros_like, {"S": lambda t, x: t * np.sin(x)}),
        lambda r: r.t**2 / 2 * np.sin(r.x),
    ),
}


@pytest.mark.parametrize("integrator", ["etdrk4", "odeint"])
@pytest.mark.parametrize("case", EXACT)
def test_follows_the_exact_solution(case, integrator):
    model, exact = EXACT[case]
    run = simulate(model, integrator=integrator)
    assert run.u.dtype == exact(run).dtype
    np.testing.assert_allclose(run.u, exact(run), atol=1e-6)


def test_a_models_own_solver_gives_fields_and_inputs():
    def solver(model, *, level=1.0):
        return {"w": np.full((5, 16), level), "u": np.zeros((5, 16))}

    model = Model("own", {"w_t": {"u*w_x": -1}}, GRID, solver=solver, solver_inputs=["u"])
    run = simulate(model, parameters={"level": 3.0})
    assert (names(run, "field"), names(run, "input")) == (["w"], ["u"])
    assert (run.w == 3).all()


def test_a_run_records_its_settings_but_not_its_equation():
    run = simulate("burgers", points={"t": 3, "x": 32}, integrator="etdrk4", step=0.1)
    settings = recorded(run, "settings")["simulate"]
    assert (settings["integrator"], settings["grid"]["x"]) == ("etdrk4", [-8, 8, 32])
    assert "u_xx" not in str(run.attrs)


def test_a_changed_coefficient_changes_simulation_and_truth_alike():
    model = heat_in("x").changed(coefficients={"u_t": {"u_xx": 0.5}})
    run = simulate(model)
    np.testing.assert_allclose(run.u, np.exp(-0.5 * run.t) * np.sin(run.x), atol=1e-12)
    assert list(model.truth()[0].coefficients.values()) == [0.5]


@pytest.mark.parametrize("name", ["nls", "advection_diffusion", "parametric_burgers"])
def test_the_true_equations_as_found_ones_give_the_models_run(name):
    model = load_model(name, points={"t": 21, "x": 128}, spans={"t": [0, 0.1]})
    np.testing.assert_allclose(
        simulate_equations(model, model.truth()).u, simulate(model).u, atol=1e-5
    )


@pytest.mark.parametrize("integrator", ["etdrk4", "odeint"])
def test_a_blow_up_is_an_error_for_a_model_and_nan_for_a_found_equation(integrator):
    model = Model("blow-up", {"u_t": {"u**2": 1.6}}, GRID, np.ones_like, integrator=integrator)
    with pytest.raises(InputError, match="diverged"):
        simulate(model)
    found = simulate_equations(model, model.truth()).u[:, 0]
    np.testing.assert_allclose(found, [1, 1 / 0.6, 5, np.nan, np.nan], rtol=1e-4)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"points": {"y": 8}}, "no axis 'y'"),
        ({"points": {"x": 1}}, "two or more"),
        ({"spans": {"t": [1, 0]}}, "rising"),
        ({"coefficients": {"u_t": {"u_x": 1}}}, "no term 'u_x'"),
        ({"parameters": {"speed": 1}}, "no setting 'speed'"),
        ({"stepp": 1}, "no setting 'stepp'"),
        ({"step": 0}, "positive"),
        ({"warm_up": 0.999}, "two or more"),
        ({"integrator": "euler"}, "etdrk4, odeint"),
    ],
)
def test_refuses_bad_overrides(overrides, message):
    with pytest.raises(InputError, match=message):
        simulate("kdv", **overrides)
