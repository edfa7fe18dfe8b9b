"""A *run*: one experiment's data, in the tidy form that every stage takes.

A run is an `xarray.Dataset`. Its axes are time, then space in alphabetical order. Values are
float64 or complex128, with NaN where one is missing or masked. It has one of two shapes:

- a *grid*, whose variables have the axes as their dimensions. Coordinates are ascending floats,
  not always evenly spaced.
- *scattered* samples, whose variables have the one dimension `sample`. Each axis is a coordinate
  along it, and has its place among the axes in the attribute `axis_number`.

A variable's `role` attribute is one of

- `field` (the default): a quantity that may have an equation;
- `input`: a given quantity that never has one, such as a potential;
- `rate`: a measured time derivative, named as the term that it measures (`u_t`);
- `error`: the standard deviations that the user states for a field, such as `u_error` for `u`;
- `scalar`: one number that differs between the runs, such as a viscosity. It has no dimensions;
- `diagnostic`: a by-product of a stage, with any dimensions, such as the mask `u_repaired`.

Space is flat, unless a coordinate has the attribute `geometry`: `cylindrical` or `spherical` for a
radius, and `latitude` or `longitude` for degrees on a sphere, whose `radius` the latitude states.
"""

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError

SAMPLE = "sample"
# Spacing that varies by less than this share counts as even.
EVEN_TOLERANCE = 1e-6


def names(run: xr.Dataset, *roles: str) -> list[str]:
    """The variables with any of these roles; by default, the fields and the inputs."""
    wanted = roles or ("field", "input")
    variables = run.variables  # `run[name]` would build a DataArray
    return [str(n) for n in run.data_vars if variables[n].attrs.get("role", "field") in wanted]


def scalars(run: xr.Dataset) -> dict[str, float]:
    return {name: float(run.variables[name].values) for name in names(run, "scalar")}


def is_scattered(run: xr.Dataset) -> bool:
    return run.variables[names(run)[0]].dims == (SAMPLE,)


def dims(run: xr.Dataset) -> tuple[str, ...]:
    """The axes: time, then space."""
    if is_scattered(run):
        places = {c.attrs.get("axis_number"): str(name) for name, c in run.coords.items()}
        return tuple(places[number] for number in range(len(places)) if number in places)
    return tuple(str(dim) for dim in run.variables[names(run)[0]].dims)


def require_plain_grid(run: xr.Dataset) -> None:
    """For the stages that know nothing of scattered samples or of stated errors."""
    if is_scattered(run):
        raise InputError("These samples form no grid, which only the method sift can do without.")
    if names(run, "error"):
        raise InputError("Only the method sift can use `errors`: choose it, or leave them out.")


def is_even(coordinate: np.ndarray) -> bool:
    steps = coordinate[1:] - coordinate[:-1]
    return bool(steps.max() - steps.min() <= EVEN_TOLERANCE * abs(spacing(coordinate)))


def is_irregular(coordinate: np.ndarray) -> bool:
    """Whether its step changes abruptly somewhere, unlike that of a stretched grid."""
    return not is_even(coordinate) and bool(
        np.abs(np.diff(np.log(np.diff(coordinate)))).max() > 0.5
    )


def spacing(coordinate: np.ndarray) -> float:
    """The mean step of a coordinate."""
    return float(coordinate[-1] - coordinate[0]) / (len(coordinate) - 1)
