"""Exact solutions, and results planted by hand, for tests that need no method to find them."""

import numpy as np
import xarray as xr

from pdesift.core.result import Result
from pdesift.core.runs import dims, names
from pdesift.discovery import Discovery
from pdesift.models._base import table_equations

ADVECTION_DIFFUSION = {"u_t": {"u_x": -1.0, "u_xx": 0.25}}


def sampled(axes, **fields):
    """A run with each field, a function of the axes, taken on their grid."""
    mesh = np.meshgrid(*axes.values(), indexing="ij")
    return xr.Dataset({name: (list(axes), f(*mesh)) for name, f in fields.items()}, axes)


def plume(t, x):
    """Solves `ADVECTION_DIFFUSION`, and flows out of the domain of `plume_run`."""
    return np.exp(-((x - t) ** 2) / (1 + t)) / np.sqrt(1 + t)


def plume_run(frames=40, points=64):
    return sampled({"t": np.linspace(0, 3, frames), "x": np.linspace(-3, 4, points)}, u=plume)


def equations_for(run, table):
    return table_equations(table, names(run), dims(run), {d: run[d].values for d in dims(run)})


def planted(run, table, **details):
    """A discovery of the equations in `table`, as if a method had found them in `run`."""
    result = Result(equations_for(run, table), names(run), list(dims(run)), "planted", **details)
    return Discovery.of(result, [run], [run])
