"""A *run*: one experiment's data, in the tidy form that every stage takes.

A run is an `xarray.Dataset` whose variables share their dimensions: time first, then space in
alphabetical order. Coordinates are ascending floats, not always evenly spaced. Values are float64
or complex128, with NaN where a cell is missing or masked. A variable's `role` attribute is one of

- `field` (the default): a quantity that may have an equation;
- `input`: a given quantity that never has one, such as a potential;
- `rate`: a measured time derivative, named as the term that it measures (`u_t`);
- `diagnostic`: a by-product of a stage, with any dimensions, such as the mask `u_repaired`.
"""

import numpy as np
import xarray as xr

# Spacing that varies by less than this share counts as even.
EVEN_TOLERANCE = 1e-6


def names(run: xr.Dataset, *roles: str) -> list[str]:
    """The variables with any of these roles; by default, all that can be a factor of a term."""
    wanted = roles or ("field", "input")
    return [str(n) for n, v in run.data_vars.items() if v.attrs.get("role", "field") in wanted]


def dims(run: xr.Dataset) -> tuple[str, ...]:
    """Time, then the space dimensions."""
    return tuple(str(dim) for dim in run[names(run)[0]].dims)


def is_even(coordinate: np.ndarray) -> bool:
    steps = np.diff(coordinate)
    return bool(np.ptp(steps) <= EVEN_TOLERANCE * abs(steps.mean()))


def spacing(coordinate: np.ndarray) -> float:
    """The mean step of a coordinate."""
    return float(coordinate[-1] - coordinate[0]) / (len(coordinate) - 1)
