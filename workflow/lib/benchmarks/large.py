"""The default method on large data, all with outliers in a tenth of the cells."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np
import xarray as xr

from pdesift.api.discovery import discover
from pdesift.core import storage
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import load_model
from workflow.lib.benchmarks.fields import FIELDS, corrupted_field
from workflow.lib.benchmarks.meters import (
    CommandFailed,
    Row,
    commanded,
    timed,
    traced_mb,
    verdict,
)

DRIFT = {"u_x": -0.7, "u_y": 0.4, "u_xx": 0.02, "u_yy": 0.03}


def in_memory(field: str, points: Mapping[str, int]) -> Row:
    """Through the API. The peak is what the call holds besides the field itself."""
    discover(corrupted_field(field, {"t": 32, "x": 48}))  # Imports are not measured.
    run = corrupted_field(field, points)
    result, seconds = timed(partial(discover, run))
    cost = {"cpu_seconds": seconds, "peak_mb": traced_mb(partial(discover, run))}
    return {"data_mb": run.nbytes / 1e6} | cost | verdict(result, FIELDS[field])


def two_fields(clean: xr.Dataset, work: Path) -> Row:
    """The reaction-diffusion system, through the command line."""
    path = work / "reaction_diffusion.nc"
    storage.write(corrupt(clean, seed=0, outliers=1), path)
    return {"data_mb": clean.nbytes / 1e6} | commanded(
        "discover", path, load_model("reaction_diffusion")
    )


def beyond_memory(points: Mapping[str, int], cap_gb: float, work: Path) -> Row:
    """A file through the command line, whose address space is capped. Failing is a result."""
    path = work / "drift.nc"
    write_drift(path, points)
    size = {"data_mb": path.stat().st_size / 1e6}
    try:
        return size | commanded("discover", path, {"u_t": DRIFT}, cap_bytes=cap_gb * 1e9)
    except CommandFailed as error:
        return size | {"right_terms": False, "failure": str(error).splitlines()[-1]}


def write_drift(path: Path, points: Mapping[str, int]) -> None:
    """An exact solution of u_t = `DRIFT`, written frame by frame. Waves span 24 cells or more."""
    rng = np.random.default_rng(0)
    axes = {dim: (0.01 if dim == "t" else 0.05) * np.arange(points[dim]) for dim in "txy"}
    kx, ky = rng.uniform(-1, 1, size=(2, 40)) * 2 * np.pi / (24 * 0.05)
    rates = 1j * (DRIFT["u_x"] * kx + DRIFT["u_y"] * ky) - DRIFT["u_xx"] * kx**2
    rates -= DRIFT["u_yy"] * ky**2
    along_x = np.exp(1j * (np.outer(axes["x"], kx) + rng.uniform(0, 2 * np.pi, len(kx))))
    along_y = np.exp(1j * np.outer(ky, axes["y"])) / math.sqrt(len(kx) / 2)
    with netCDF4.Dataset(path, "w") as file:
        for dim, values in axes.items():
            file.createDimension(dim, len(values))
            file.createVariable(dim, "f8", dim)[:] = values
        u = file.createVariable("u", "f8", tuple(axes))
        for index, time in enumerate(axes["t"]):
            frame = xr.Dataset({"u": (("x", "y"), (along_x * np.exp(rates * time) @ along_y).real)})
            u[index] = corrupt(frame, seed=index, outliers=1).u.values
