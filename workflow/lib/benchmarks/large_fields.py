"""Exact solutions in a plane, for the benchmarks on large data."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import netCDF4
import numpy as np
import xarray as xr

from pdesift.dynamics.simulation.corruption import corrupt

DRIFT = {"u_x": -0.7, "u_y": 0.4, "u_xx": 0.02, "u_yy": 0.03}
# u_t = laplacian(u**2)
POROUS_MEDIUM = {"u*u_xx": 2.0, "u_x**2": 2.0, "u*u_yy": 2.0, "u_y**2": 2.0}

# From a time to the frame (x, y).
Frames = Callable[[float], np.ndarray]
Axes = dict[str, np.ndarray]


def axes_of(points: Mapping[str, int]) -> Axes:
    return {dim: (0.01 if dim == "t" else 0.05) * np.arange(points[dim]) for dim in "txy"}


def waves(axes: Axes) -> Frames:
    """Solve u_t = `DRIFT` and fill the plane. Each spans 24 cells or more."""
    rng = np.random.default_rng(0)
    kx, ky = rng.uniform(-1, 1, size=(2, 40)) * 2 * np.pi / (24 * 0.05)
    rates = 1j * (DRIFT["u_x"] * kx + DRIFT["u_y"] * ky) - DRIFT["u_xx"] * kx**2
    rates -= DRIFT["u_yy"] * ky**2
    along_x = np.exp(1j * (np.outer(axes["x"], kx) + rng.uniform(0, 2 * np.pi, len(kx))))
    along_y = np.exp(1j * np.outer(ky, axes["y"])) / math.sqrt(len(kx) / 2)
    return lambda time: (along_x * np.exp(rates * time) @ along_y).real


def spots(axes: Axes, place: Sequence[float]) -> Frames:
    """Solve u_t = `DRIFT`, and pass `place`, in shares of the axes, halfway through the time.

    They stand above a noise of 0.01 in some 7 square units, or 3,000 cells of a frame.
    """
    rng, half = np.random.default_rng(0), axes["t"][-1] / 2

    def profile(dim: str, start: float, variance: float, time: float) -> np.ndarray:
        grown = variance + 2 * DRIFT[f"u_{dim}{dim}"] * time
        distance = axes[dim] - start + DRIFT[f"u_{dim}"] * (time - half)
        return np.sqrt(variance / grown) * np.exp(-(distance**2) / 2 / grown)

    def frame(time: float) -> np.ndarray:
        x, y = place[0] * axes["x"][-1], place[1] * axes["y"][-1]
        return 0.01 * rng.standard_normal((len(axes["x"]), len(axes["y"]))) + sum(
            height * np.outer(profile("x", x + dx, size, time), profile("y", y + dy, size, time))
            for dx, dy, size, height in (
                (0, 0, 0.1, 1),
                (0.6, 0.2, 0.03, -1),
                (-0.3, -0.6, 0.05, 1),
            )
        )

    return frame


def write_frames(path: Path, axes: Axes, frames: Frames) -> None:
    """One at a time, each with outliers of one deviation in a tenth of its cells."""
    with netCDF4.Dataset(path, "w") as file:
        for dim, values in axes.items():
            file.createDimension(dim, len(values))
            file.createVariable(dim, "f8", dim)[:] = values
        u = file.createVariable("u", "f8", tuple(axes))
        for index, time in enumerate(axes["t"]):
            frame = xr.Dataset({"u": (("x", "y"), frames(time))})
            u[index] = corrupt(frame, seed=index, outliers=1).u.values


def barenblatt(points: Mapping[str, int]) -> xr.Dataset:
    """Solves u_t = `POROUS_MEDIUM`: a drop that spreads, with a kink at its rim."""
    axes = {"t": np.linspace(0.5, 2.5, points["t"])}
    axes |= {dim: np.linspace(-5, 5, points[dim]) for dim in "xy"}
    t, x, y = np.meshgrid(*axes.values(), indexing="ij", sparse=True)
    return xr.Dataset({"u": (tuple(axes), np.maximum(t**-0.5 - (x**2 + y**2) / 16 / t, 0))}, axes)
