"""The seven models against things that owe nothing to our simulator."""

import numpy as np
import pytest
from scipy.io import loadmat
from support.shared import shared_file

from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import load_model

# Long enough for the solution to change, short enough for odeint on the stiff models.
SHORT_SPANS = {
    "burgers": 1.0,
    "kdv": 0.05,
    "nls": 0.01,
    "ks": 0.4,
    "parametric_burgers": 1.0,
    "advection_diffusion": 0.5,
    "parametric_ks": 0.4,
}


def distance(ours, theirs):
    return np.abs(ours - theirs).max() / np.abs(theirs).max()


@pytest.mark.parametrize(
    ("model", "file", "field", "time", "time_first"),
    [
        ("burgers", "burgers.mat", "usol", "t", False),
        ("kdv", "kdv.mat", "usol", "t", False),
        ("nls", "nls.mat", "usol", "t", True),
        ("ks", "kuramoto_sivishinky.mat", "uu", "tt", False),
    ],
)
def test_agrees_with_the_public_solution(model, file, field, time, time_first):
    public = loadmat(shared_file(file))
    run = simulate(model)
    np.testing.assert_allclose(run.x, public["x"].ravel(), atol=1e-12)
    np.testing.assert_allclose(run.t, public[time].ravel(), atol=1e-12)
    assert distance(run.u.values, public[field] if time_first else public[field].T) < 1e-4


@pytest.mark.parametrize("model", SHORT_SPANS)
def test_the_two_integrators_agree(model):
    short = {"spans": {"t": [0, SHORT_SPANS[model]]}, "points": {"t": 3, "x": 256}, "warm_up": 0}
    stepped, adaptive = (simulate(model, integrator=i, **short).u for i in ("etdrk4", "odeint"))
    assert distance(adaptive[-1], adaptive[0]) > 5e-3
    assert distance(stepped, adaptive) < 1e-5


def test_burgers_follows_the_cole_hopf_solution():
    run = simulate("burgers", points={"t": 3}, spans={"t": [0, 4]})
    y = np.linspace(-12, 12, 6001)
    start = np.exp(-((y + 2) ** 2))
    potential = (np.cumsum(start) - start / 2) * (y[1] - y[0])
    offsets = run.x.values[:, None] - y
    weights = np.exp(-(potential + offsets**2 / 8) / 0.2)
    assert distance(run.u[-1].values, (weights * offsets / 4).sum(1) / weights.sum(1)) < 1e-5


def test_a_kdv_soliton_keeps_its_shape_and_speed():
    one = {"speeds": [2], "centres": [-5]}
    run = simulate("kdv", parameters=one, points={"t": 2}, spans={"t": [0, 2]})
    assert distance(run.u[-1], 1 / np.cosh((run.x + 1) / np.sqrt(2)) ** 2) < 1e-6


def test_nls_follows_the_satsuma_yajima_breather():
    run = simulate("nls", points={"t": 2}, spans={"t": [0, 0.3], "x": [-16, 16]})
    x, t = run.x.values, 0.3
    top = 4 * (np.cosh(3 * x) + 3 * np.exp(4j * t) * np.cosh(x)) * np.exp(0.5j * t)
    exact = top / (np.cosh(4 * x) + 4 * np.cosh(2 * x) + 3 * np.cos(4 * t))
    assert distance(run.u[-1].values, exact) < 1e-5


def test_a_faint_ks_wave_grows_at_the_linear_rate():
    run = simulate("ks", start=lambda x: 1e-9 * np.cos(x / 2), points={"t": 2}, spans={"t": [0, 4]})
    assert distance(run.u[-1], run.u[0] * np.exp(4 * (0.5**2 - 0.5**4))) < 1e-7


def test_advection_diffusion_conserves_mass():
    run = simulate("advection_diffusion", points={"t": 3, "x": 128}, spans={"t": [0, 1]})
    np.testing.assert_allclose(run.u.mean("x"), 0, atol=1e-9)


def test_parametric_burgers_drifts_as_its_coefficient_says():
    # Integrating by parts: d/dt of the integral of x u is -a(t)/2 times the integral of u^2.
    run = simulate("parametric_burgers", points={"t": 41}, spans={"t": [0, 2]})
    drift = (run.x * run.u).sum("x").differentiate("t", edge_order=2)
    assert distance(drift, (1 + np.sin(run.t) / 4) / 2 * (run.u**2).sum("x")) < 1e-3


def test_parametric_ks_obeys_the_published_equation():
    run = simulate("parametric_ks", points={"t": 201}, spans={"t": [0, 2]})
    x, u = run.x.values, run.u.values
    waves = 2j * np.pi * np.fft.rfftfreq(512, 40 / 512)
    u_x, u_xx, u_xxxx = (np.fft.irfft(waves**k * np.fft.rfft(u)) for k in (1, 2, 4))
    rate = (
        (1 + np.sin(np.pi * x / 10) / 4) * u * u_x
        + (-1 + np.exp(-((x - 2) ** 2) / 5) / 4) * u_xx
        - (1 + np.exp(-((x + 2) ** 2) / 5) / 4) * u_xxxx
    )
    assert distance(run.u.differentiate("t").values[1:-1], rate[1:-1]) < 1e-3


def test_parametric_ks_records_the_last_half_of_its_times():
    times = load_model("parametric_ks").recorded_coordinates()["t"]
    np.testing.assert_array_equal(times, np.linspace(0, 200, 1024)[512:])
