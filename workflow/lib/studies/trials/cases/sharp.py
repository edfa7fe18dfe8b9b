"""Pulses, steps, fronts and shocks: true features that look like flaws. Most are exact."""

from functools import partial

import numpy as np
import xarray as xr
from scipy import special

from workflow.lib.studies.trials.cases.control import HEAT
from workflow.lib.studies.trials.problem import Case, Problem, field_of, generator, with_noise


def pulse(width: float, speed: float, seed: int) -> Problem:
    """A Gaussian that is `width` cells wide and moves `speed` cells a frame."""
    t, x = np.arange(60.0)[:, None], np.arange(256.0)
    u = np.exp(-(((x - 20 - generator(seed).random() - speed * t) / width) ** 2) / 2)
    return Problem(field_of(u, t, x), {"u_t": {"u_x": -speed}})


def echo(seed: int) -> Problem:
    """An ultrasonic burst with 8 cells and 4 frames to the period, in a long quiet record."""
    t, x = np.arange(100.0)[:, None], np.arange(300.0)
    phase = x - 30 - generator(seed).random() - 2 * t
    u = np.exp(-((phase / 6) ** 2)) * np.cos(np.pi * phase / 4)
    return Problem(field_of(u, t, x), {"u_t": {"u_x": -2}})


def point_release(seed: int) -> Problem:
    t = 0.02 + 0.05 * np.arange(101)[:, None]
    x = np.linspace(-5, 5, 101) + 0.05 * generator(seed).random()
    return Problem(field_of(np.exp(-(x**2) / (0.4 * t)) / np.sqrt(t), t, x), {"u_t": HEAT})


def front(seed: int) -> Problem:
    t, x = np.linspace(0, 5, 101)[:, None], np.linspace(0, 10, 200)
    u = special.erfc((x - 2 - generator(seed).random() - t) / 0.03)
    return Problem(field_of(u, t, x), {"u_t": {"u_x": -1}})


def standing_shock(seed: int) -> Problem:
    """Burgers from a sine by the Cole-Hopf formula, at a viscosity that the grid just resolves."""
    t, x = np.linspace(0.02, 3, 101), np.linspace(0, 2 * np.pi, 128, endpoint=False)
    sources, viscosity, rows = np.linspace(-6, 13, 1500), 0.02, []
    distance, potential = x[:, None] - sources, generator(seed).uniform(0.9, 1.1) * np.cos(sources)
    for time in t:
        weight = special.softmax((potential - distance**2 / (2 * time)) / (2 * viscosity), axis=1)
        rows.append((weight * distance).sum(axis=1) / time)
    return Problem(field_of(np.array(rows), t, x), {"u_t": {"u*u_x": -1, "u_xx": viscosity}})


def shock(seed: int) -> Problem:
    """Inviscid Burgers from a triangle, whose front steepens into a shock at t = 1."""
    t = np.linspace(0, 4, 200)[:, None]
    x = np.linspace(-2, 3, 256) + 0.01 * generator(seed).random()
    rising = np.maximum(x + 1, 0) / (1 + t)
    falling = np.maximum(1 - x, 0) / np.maximum(1 - t, 1e-12)
    u = np.where(t < 1, np.minimum(rising, falling), rising * (x < np.sqrt(2 + 2 * t) - 1))
    return Problem(field_of(u, t, x), {"u_t": {"u*u_x": -1}})


def barenblatt(seed: int) -> Problem:
    """The porous medium equation u_t = (u u_x)_x, whose solution is zero beyond its front."""
    t = np.linspace(1, 4, 101)[:, None]
    x = np.linspace(-8, 8, 200) + 0.05 * generator(seed).random()
    u = np.maximum(1 - x**2 / 6 / t ** (2 / 3), 0) / t ** (1 / 3)
    return Problem(field_of(u, t, x), {"u_t": {"u*u_xx": 1, "u_x**2": 1}})


def porous_plane(seed: int) -> Problem:
    """Barenblatt's solution in an anisotropic plane."""
    side = np.linspace(-5, 5, 100) + 0.05 * generator(seed).random()
    axes = {"t": np.linspace(0.5, 2.5, 48), "x": side, "y": side}
    t, x, y = np.ix_(*axes.values())
    u = np.maximum(0.33 - (0.3 * x**2 + 0.8 * x * y + y**2) / 0.14 / (16 * t**0.5), 0) / t**0.5
    terms = {
        "u*u_xx": 2,
        "u*u_xy": -1.6,
        "u*u_yy": 0.6,
        "u_x**2": 2,
        "u_x*u_y": -1.6,
        "u_y**2": 0.6,
    }
    return Problem(xr.DataArray(u, axes, name="u"), {"u_t": terms})


def consolidation(points: int, frames: int, seed: int) -> Problem:
    """A uniform pore pressure, drained at x = 0 and sealed at x = 1, by explicit differences."""
    t, x = np.linspace(0, 1, frames), np.linspace(0, 1, points)
    spread = 0.5 * t[1] / x[1] ** 2
    steps, u, rows = int(np.ceil(spread / 0.4)), np.r_[0, np.full(points - 1, 100.0)], []
    for _ in t:
        rows.append(u.copy())
        for _ in range(steps):
            u[1:] += spread / steps * np.diff(np.r_[u, u[-2]], 2)
    return Problem(field_of(np.array(rows), t, x), {"u_t": {"u_xx": 0.5}})


def soil(seed: int) -> Problem:
    """Temperature waves of a year, some weeks and a day, at 14 uneven depths."""
    x = np.array([5, 10, 20, 30, 40, 50, 60, 80, 100, 125, 150, 175, 200, 225]) / 100
    t, diffusivity, u = 3600.0 * np.arange(1500)[:, None], 3e-7, np.full((1500, len(x)), 8.0)
    phases = generator(seed).uniform(0, 6, 4)
    for days, size, phase in zip((365, 23, 9, 1), (13, 1.5, 2, 4), phases, strict=True):
        frequency = 2 * np.pi / (86400 * days)
        depth = x * np.sqrt(frequency / (2 * diffusivity))
        u += size * np.exp(-depth) * np.cos(frequency * t - depth + phase)
    return Problem(field_of(u, t, x), {"u_t": {"u_xx": diffusivity}})


FEATURES: dict[str, Case] = {
    "pulse1": partial(pulse, 1, 0.7),
    "pulse1.5": partial(pulse, 1.5, 1.3),
    "pulse1.5_fast": partial(pulse, 1.5, 2.3),
    "pulse3_fast": partial(pulse, 3, 3.3),
    "echo": echo,
    "point_release": point_release,
    "front": front,
    "standing_shock": standing_shock,
    "barenblatt": barenblatt,
}

CASES = {
    **with_noise(FEATURES, 0.02),
    **with_noise({"consolidation21": partial(consolidation, 21, 101)}, 0.02, 0.05),
    **with_noise({"consolidation101": partial(consolidation, 101, 201)}, 0.1),
    **with_noise({"shock": shock}, 0.2, 1),
    **with_noise({"porous_plane": porous_plane}, 0.2),
    "soil": soil,
}
