import numpy as np
import pytest
from scipy.io import loadmat
from scipy.signal import savgol_filter
from support.shared import shared_file

from pdesift.core.errors import InputError
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models._cylinder_flow import CylinderFlow
from workflow.lib.studies.supplement.wake import strouhal_number


def test_oscillator_matches_the_public_solution():
    public = loadmat(shared_file("harmonic_osc.mat"))["usol"]
    assert np.abs(simulate("harmonic_oscillator").u.values - public).max() < 1e-4


def test_oscillator_packet_swings_like_a_classical_particle():
    run = simulate("harmonic_oscillator", points={"x": 64, "t": 21}, step=0.005)
    density = abs(run.u) ** 2
    centre = (density * run.x).sum("x") / density.sum("x")
    np.testing.assert_allclose(centre, np.cos(run.t), atol=1e-3)


def test_reaction_diffusion_carries_an_exact_plane_wave():
    k = 2 * np.pi / 10
    amplitude = np.sqrt(1 - 0.1 * 2 * k**2)

    def wave(x, y, t=0.0):
        z = amplitude * np.exp(1j * (k * x - k * y - amplitude**2 * t))
        return {"u": z.real, "v": z.imag}

    run = simulate("reaction_diffusion", points={"x": 16, "y": 16, "t": 5}, start=wave)
    exact = wave(run.x.values[:, None], run.y.values, 10.0)
    for name in "uv":
        np.testing.assert_allclose(run[name][-1], exact[name], atol=1e-5)


def test_wake_sheds_vortices_at_the_known_frequency():
    parameters = {"resolution": 10, "spin_up": 20.0, "settling": 6.0}
    grid = {"points": {"t": 66, "x": 8, "y": 4}, "spans": {"t": (0, 13)}}
    run = simulate("navier_stokes", parameters=parameters, **grid)
    # So coarse a grid blurs the cylinder, which widens it and slows the shedding.
    assert strouhal_number(run) == pytest.approx(0.165, abs=0.008)


@pytest.fixture(scope="module")
def patch():
    """Eleven closely spaced frames of a small part of the wake."""
    return simulate(
        "navier_stokes",
        spans={"t": (0, 0.5), "x": (3, 5), "y": (-1, 1)},
        points={"t": 11, "x": 50, "y": 50},
        parameters={"resolution": 16, "spin_up": 10.0, "settling": 1.0},
    )


def derivative(field, dim, order=1):
    step = float(field[dim][1] - field[dim][0])
    values = savgol_filter(field, 9, 8, order, step, axis=field.get_axis_num(dim))
    return values[4:-4, 4:-4, 4:-4]


def test_wake_obeys_the_vorticity_equation(patch):
    u, v = (derivative(patch[name], "x", 0) for name in "uv")
    w = patch.w
    viscous = 0.01 * (derivative(w, "x", 2) + derivative(w, "y", 2))
    residual = derivative(w, "t") + u * derivative(w, "x") + v * derivative(w, "y") - viscous
    assert np.linalg.norm(residual) < 0.01 * np.linalg.norm(viscous)


def test_wake_velocity_has_that_vorticity_and_no_divergence(patch):
    curl = derivative(patch.v, "x") - derivative(patch.u, "y")
    np.testing.assert_allclose(curl, derivative(patch.w, "x", 0), atol=1e-3)
    np.testing.assert_allclose(derivative(patch.u, "x"), -derivative(patch.v, "y"), atol=1e-3)


def test_the_fluid_rests_in_the_cylinder_and_streams_far_ahead_of_it():
    flow = CylinderFlow(12, 0.01)
    flow.advance(1.0)
    _, u, _ = flow.sample(np.array([-6.0, 0.0]), np.array([0.0]))
    np.testing.assert_allclose(u.ravel(), [1, 0], atol=0.03)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"spans": {"x": (0, 20)}}, "choose spans"),
        ({"parameters": {"resolution": 2}}, "resolution"),
        ({"coefficients": {"w_t": {"u*w_x": -2.0}}}, "viscosity"),
    ],
)
def test_wake_refuses_what_it_cannot_solve(overrides, message):
    with pytest.raises(InputError, match=message):
        simulate("navier_stokes", **overrides)
