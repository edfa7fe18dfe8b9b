"""Brownian motion with a drift: one trajectory, and the equation that its density obeys."""

import numpy as np
import xarray as xr

from pdesift.models.definition import Table

DIFFUSIVITY = 0.5


def random_walk(*, seed: int, steps: int, drift: float = 0.0, step: float = 0.01) -> xr.DataArray:
    """X(t + step) ~ N(X(t) + drift * step, step), from X(0) = 0."""
    # Another drift or length gets other steps, so that the cases of a study are independent.
    stream = np.random.default_rng([seed, steps, int(np.float64(drift).view(np.uint64))])
    moves = stream.normal(drift * step, np.sqrt(2 * DIFFUSIVITY * step), steps)
    positions = np.concatenate([[0.0], np.cumsum(moves)])
    return xr.DataArray(positions, {"t": step * np.arange(steps + 1)}, ["t"], name="position")


def density_equation(drift: float = 0.0) -> Table:
    return {"u_t": {"u_x": -drift, "u_xx": DIFFUSIVITY}}
