import json

import numpy as np
import pytest
from support.exact_runs import ADVECTION_DIFFUSION, plume, plume_run, run_of
from support.planting import equations_for

from pdesift.dynamics.prediction import check as checking
from pdesift.dynamics.prediction.check import check
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import Varying

T, X = np.linspace(0, 2, 40), np.linspace(-4, 5, 72)
LINE = {"t": T, "x": X}
PLANE = {"t": T[::2], "x": np.linspace(0, 4, 32), "y": np.linspace(-1, 2, 34)}
SPACE = {"t": T[::3], **{dim: np.linspace(0, 4, 32) for dim in "xyz"}}
DAMPED = np.sqrt(4 - 0.25**2)

EXACT = {
    "outflow": (plume_run(), ADVECTION_DIFFUSION),
    "dispersive": (
        run_of(LINE, u=lambda t, x: 0.5 / np.cosh((x - t) / 2) ** 2),
        {"u_t": {"u*u_x": -6, "u_xxx": -1}},
    ),
    "complex": (
        run_of(LINE, u=lambda t, x: np.exp(1j * x) / np.cosh(x - t)),
        {"u_t": {"u_xx": 0.5j, "abs(u)**2*u": 1j}},
    ),
    "coordinate as a factor": (
        run_of(LINE, u=lambda t, x: np.exp(-(x**2) / 2 - 0.5j * t) * (1 + x * np.exp(-1j * t))),
        {"u_t": {"u_xx": 0.5j, "x**2*u": -0.5j}},
    ),
    "damped wave": (
        run_of(LINE, u=lambda t, x: np.exp(-t / 4) * np.sin(2 * x - DAMPED * t)),
        {"u_tt": {"u_xx": 1, "u_t": -0.5}},
    ),
    "sine-Gordon": (
        run_of(LINE, u=lambda t, x: 4 * np.arctan(np.exp((x - 0.6 * t) / 0.8))),
        {"u_tt": {"u_xx": 1, "sin(u)": -1}},
    ),
    "given source": (
        run_of(
            LINE,
            u=lambda t, x: np.sin(x) * np.sin(2 * t),
            s=lambda t, x: np.sin(x) * (2 * np.cos(2 * t) + np.sin(2 * t)),
        ),
        {"u_t": {"u_xx": 1, "s": 1}},
    ),
    "varying in t": (
        run_of(LINE, u=lambda t, x: np.exp(-((x - t**2 / 2) ** 2))),
        {"u_t": {"u_x": Varying("t", np.negative)}},
    ),
    "varying in x": (
        run_of(LINE, u=lambda t, x: np.exp(-((x * np.exp(-t / 2) - 1) ** 2))),
        {"u_t": {"u_x": Varying("x", lambda x: -x / 2)}},
    ),
    "uneven axes": (
        run_of({"t": T + 0.2 * T**2, "x": X + 0.5 * np.sin(X)}, u=plume),
        ADVECTION_DIFFUSION,
    ),
    "two fields on a plane": (
        run_of(
            PLANE,
            u=lambda t, x, y: np.exp(-t / 2) * np.sin(x + 2 * y) * np.cos(t),
            v=lambda t, x, y: np.exp(-t / 2) * np.sin(x + 2 * y) * np.sin(t),
        ),
        {"u_t": {"u_xx": 0.1, "u_yy": 0.1, "v": -1}, "v_t": {"v_xx": 0.5, "u": 1}},
    ),
    "three dimensions": (
        run_of(SPACE, u=lambda t, x, y, z: np.sin(x + y - t) * np.cos(z) * np.exp(-t / 20)),
        {"u_t": {"u_x": -0.3, "u_y": -0.7, "u_zz": 0.05}},
    ),
}


def checked(run, table):
    return check(equations_for(run, table), [run])


def with_noise(run, size, seed=0):
    noise = np.random.default_rng(seed).standard_normal(run.u.shape)
    return run.assign(u=run.u + size * float(run.u.std()) * noise)


@pytest.mark.parametrize("case", EXACT)
def test_an_exact_solution_is_predicted_by_its_equation(case):
    outcome = checked(*EXACT[case])
    assert outcome.status == "good"
    assert outcome.runs[0].measures["error"] < 2e-3
    assert outcome.runs[0].measures["end"] == EXACT[case][0].t[-1]


@pytest.mark.parametrize(
    ("case", "table", "status"),
    [
        ("outflow", {"u_t": {"u_x": -1}}, "poor"),
        ("outflow", {"u_t": {}}, "poor"),
        ("outflow", {"u_t": {"u_x": -1.15, "u_xx": 0.25}}, "approximate"),
        ("complex", {"u_t": {"u_xx": 0.5j}}, "poor"),
        ("outflow", {"u_t": {"u**2": 3}}, "diverged"),
        ("outflow", {"u_t": {"u_x": -1, "u_xx": -0.25}}, "ill_posed"),
        ("outflow", {"u_t": {"u_xx": 0.25, "u_xxxx": 0.01}}, "ill_posed"),
        ("damped wave", {"u_tt": {"u_xx": -1}}, "ill_posed"),
        ("damped wave", {"u_t": {"u*u_xx": 1}}, "ill_posed"),
        ("complex", {"u_t": {"u_x": 1j}}, "ill_posed"),
        ("two fields on a plane", {"u_t": {"u_xx": 1, "u_yy": 1, "u_xy": 4}}, "ill_posed"),
        ("outflow", {"u_t": {"u_x": -1, "u_txx": 1}}, "not_checked"),
    ],
)
def test_a_wrong_equation_is_reported_for_what_it_is(case, table, status):
    outcome = checked(EXACT[case][0], table)
    assert outcome.status == status
    assert json.loads(json.dumps(outcome.to_dict(), allow_nan=False))["status"] == status


def test_a_slight_real_part_does_not_condemn_a_schroedinger_equation():
    run = run_of({"t": T, "x": np.linspace(-4, 5, 160)}, u=lambda t, x: np.exp(1j * (x - t / 2)))
    outcome = checked(run, {"u_t": {"u_xx": -0.005 + 0.5j}})
    assert outcome.status == "good"
    assert "set to zero" in outcome.message


def test_masks_and_gaps_are_neither_zeros_nor_scored():
    run, table = EXACT["two fields on a plane"]
    gaps = np.random.default_rng(0).random(run.u.shape) < 0.01
    outcome = checked(
        run.where((np.hypot(run.x - 2, run.y) > 0.4) & (run.u * 0 + gaps == 0)), table
    )
    assert outcome.runs[0].measures["error"] < 0.01
    assert outcome.runs[0].predicted["u"].sel(x=2, y=0, method="nearest").isnull().all()


def test_noise_excuses_the_true_equation_but_not_a_wrong_one():
    run = with_noise(plume_run(80, 128), 0.2)
    assert checked(run, ADVECTION_DIFFUSION).status == "good"
    assert checked(run, {"u_t": {"u_x": -0.5, "u_xx": 0.25}}).status == "poor"


def test_data_that_only_flickers_settles_nothing():
    run = with_noise(run_of(LINE, u=lambda t, x: np.sin(x)), 0.1)
    assert checked(run, {"u_t": {"u_xx": 1e-4}}).status == "inconclusive"


def test_chaos_is_met_with_restarts():
    run = with_noise(simulate("ks", points={"x": 256, "t": 71}, spans={"t": (0, 70)}), 0.1)
    true = {"u*u_x": -1, "u_xx": -1, "u_xxxx": -1}
    outcome = checked(run, {"u_t": true})
    measures = outcome.runs[0].measures
    assert outcome.status == "good"
    assert len(measures["starts"]) > 1
    assert 5 < measures["horizon"] < 60
    assert checked(run.sel(t=slice(50, None)), {"u_t": true | {"u*u_x": -2}}).status == "poor"


def test_units_and_offsets_change_nothing():
    run, table = plume_run(), {"u_t": {"u_x": -1.1, "u_xx": 0.25}}
    scaled = (1e-6 * run + 3e-4).assign_coords(t=1e-3 * run.t + 5, x=100 * run.x)
    errors = [
        checked(*case).runs[0].measures["error"]
        for case in ((run, table), (scaled, {"u_t": {"u_x": -1.1e5, "u_xx": 0.25e7}}))
    ]
    assert errors[1] == pytest.approx(errors[0], rel=1e-2)


def test_several_runs_get_the_worst_verdict():
    runs = [plume_run(), plume_run().assign_coords(t=lambda run: 3 * run.t)]
    outcome = check(equations_for(runs[0], ADVECTION_DIFFUSION), runs)
    assert [run.status for run in outcome.runs] == ["good", "poor"]
    assert outcome.status == "poor"
    assert "run 2" in outcome.message


def test_large_data_is_checked_in_a_window_and_says_so():
    run = run_of({"t": T, "x": np.arange(20_000) / 4}, u=lambda t, x: np.sin(x - t))
    outcome = checked(run, {"u_t": {"u_x": -1}})
    assert outcome.status == "good"
    assert np.ptp(outcome.runs[0].measures["window"]["x"]) < 500
    assert "covers only" in outcome.message


def test_a_spent_budget_ends_the_forecast_and_says_so(monkeypatch):
    monkeypatch.setattr(checking, "WORK", 4e5)
    outcome = checked(plume_run(), ADVECTION_DIFFUSION)
    assert outcome.runs[0].measures["end"] < 3
    assert "ends early" in outcome.message
