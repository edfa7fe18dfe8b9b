"""Several fields, and two or three space axes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xarray as xr
from scipy.integrate import solve_ivp

from workflow.lib.studies.trials.periodic import Box, Start
from workflow.lib.studies.trials.problem import Case, Problem, Terms, generator, with_noise


@dataclass(frozen=True)
class System:
    equations: Mapping[str, Terms]
    starts: Mapping[str, Start]
    box: Box

    def __call__(self, seed: int) -> Problem:
        rng = generator(seed)
        starts = {name: start.draw(rng, *self.box.shape) for name, start in self.starts.items()}
        return Problem(self.box.solve(self.equations, starts), self.equations)


def diffusion(name: str, rate: float, axes: str = "xy") -> dict[str, float]:
    return {f"{name}_{axis}{axis}": rate for axis in axes}


def speck(seed: int) -> Problem:
    """Two puffs that drift and spread in one corner of a plane."""
    axes = {
        "t": np.linspace(0.1, 1.1, 40),
        "x": np.linspace(0, 25, 200),
        "y": np.linspace(0, 25, 200),
    }
    t, x, y = np.meshgrid(*axes.values(), indexing="ij", sparse=True)
    x, y = x - t - 0.3, y - 0.6 - 0.2 * generator(seed).random()
    u = sum(
        height * np.exp(-((x - shift) ** 2 + (y - shift) ** 2) / (0.4 * age)) / age
        for height, shift, age in ((1, 0, t + 0.4), (-0.4, 0.5, t + 0.2))
    )
    return Problem(xr.DataArray(u, axes, name="u"), {"u_t": {"u_x": -1, **diffusion("u", 0.1)}})


def advection(name: str) -> dict[str, float]:
    return {f"u*{name}_x": -1, f"v*{name}_y": -1}


def fitzhugh_nagumo(activator: float, inhibitor: float, axes: str) -> dict[str, Terms]:
    return {
        "u_t": {"u": 1, "u**3": -1, "v": -1, **diffusion("u", activator, axes)},
        "v_t": {"u": 0.3, "v": -0.15, **diffusion("v", inhibitor, axes)},
    }


def vorticity(seed: int) -> Problem:
    """Navier-Stokes in the plane, with the velocity as a given input."""
    box, viscosity = Box(2 * np.pi, (48, 48), duration=3, frames=41), 0.02
    kx, ky = np.meshgrid(*[np.fft.fftfreq(48, 1 / 48)] * 2, indexing="ij")
    square = kx**2 + ky**2
    velocity = np.array([1j * ky, -1j * kx]) / np.maximum(square, 1)
    symbols = np.array([*velocity, 1j * kx, 1j * ky, -square])

    def rate(time: float, w: np.ndarray) -> np.ndarray:
        u, v, w_x, w_y, laplacian = np.fft.ifft2(symbols * np.fft.fft2(w.reshape(box.shape))).real
        return (viscosity * laplacian - u * w_x - v * w_y).ravel()

    start = Start(4, 4).draw(generator(seed), *box.shape).ravel()
    rows = solve_ivp(rate, (0, box.duration), start, t_eval=box.t, rtol=1e-8, atol=1e-10).y.T
    w = rows.reshape(-1, *box.shape)
    u, v = np.fft.ifft2(velocity[:, None] * np.fft.fft2(w)).real
    fields = {name: (("t", "x", "y"), each) for name, each in {"w": w, "u": u, "v": v}.items()}
    data = xr.Dataset(fields, {"t": box.t, "x": box.x, "y": box.x})
    return Problem(data, {"w_t": advection("w") | diffusion("w", viscosity)}, {"lhs": "w_t"})


CHANNEL = Box(shape=(128,), duration=6, steps=2)
SYSTEMS: dict[str, Case] = {
    "gray_scott": System(
        {
            "u_t": {"1": 0.035, "u": -0.035, "u*v**2": -1, **diffusion("u", 0.16)},
            "v_t": {"u*v**2": 1, "v": -0.095, **diffusion("v", 0.08)},
        },
        {"u": Start(4, 0.25, 0.6), "v": Start(4, 0.15, 0.2)},
        Box(48, (48, 48), duration=200, frames=51, steps=6),
    ),
    "fitzhugh_nagumo": System(
        fitzhugh_nagumo(0.1, 0.2, "xy"),
        {"u": Start(4), "v": Start(3, 0.3)},
        Box(16, (48, 48), duration=8, frames=51, steps=3),
    ),
    "burgers2d": System(
        {f"{name}_t": advection(name) | diffusion(name, 0.1) for name in "uv"},
        {"u": Start(3), "v": Start(3)},
        Box(8, (48, 48), duration=2, frames=41, steps=2),
    ),
    "shallow_water1d": System(
        {"h_t": {"u*h_x": -1, "h*u_x": -1}, "u_t": {"u*u_x": -1, "h_x": -1}},
        {"h": Start(3, 0.1, 1), "u": Start(3, 0.1)},
        CHANNEL,
    ),
    "acoustics1d": System(
        {"p_t": {"u_x": -2}, "u_t": {"p_x": -0.5}}, {"p": Start(6), "u": Start(6)}, CHANNEL
    ),
    "allen_cahn3d": System(
        {"u_t": {"u": 1, "u**3": -1, **diffusion("u", 0.2, "xyz")}},
        {"u": Start(2.5)},
        Box(8, (24, 24, 24), duration=3, frames=25, steps=2),
    ),
    "fitzhugh_nagumo3d": System(
        fitzhugh_nagumo(0.2, 0.3, "xyz"),
        {"u": Start(2.5), "v": Start(2, 0.3)},
        Box(8, (24, 24, 24), duration=4, frames=25, steps=2),
    ),
    "vorticity": vorticity,
    "speck2d": speck,
}

CASES = with_noise(SYSTEMS, 0.05)
