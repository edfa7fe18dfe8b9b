"""Give axes the coordinates that the user states, or that a file states as steps."""

import math
from collections.abc import Mapping

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.time_and_space import Variables
from pdesift.reading.notes import listed, spacing_option
from pdesift.reading.options import ReadOptions


def stored_steps(arrays: Variables) -> dict[str, float]:
    """Scalars named `dt`, `dx`, `dy` and `dz`, by their letter."""
    return {
        naming.leaf(path)[1]: float(variable.values.item())
        for path, variable in arrays.items()
        if naming.leaf(path) in ("dt", "dx", "dy", "dz")
        and variable.size == 1
        and variable.dtype.kind in "iuf"
    }


def even_coordinate(key: str, step: float, length: int) -> np.ndarray:
    if not (math.isfinite(step) and step > 0):
        raise InputError(
            f"The step d{key} is {step}: give a positive number with {spacing_option([key])}."
        )
    return step * np.arange(length, dtype=float)


def with_stated_coordinates(
    data: xr.Dataset,
    keys: Mapping[str, str],
    stored: Mapping[str, float],
    options: ReadOptions,
    notes: list[str],
) -> xr.Dataset:
    """`keys` has each axis's letter, and `stored` the steps in the file."""
    spacing = options.get("spacing") or {}
    if unknown := [key for key in spacing if key not in (*keys, *keys.values())]:
        choices = listed(f"{spacing_option([key])} for {axis}" for axis, key in keys.items())
        raise InputError(f"There is no axis for {spacing_option(unknown[:1])}: use {choices}.")
    for axis, key in keys.items():
        step = spacing.get(key, spacing.get(axis))
        if step is not None and has_coordinate(data, axis):
            notes.append(f"Replaced the coordinate {axis} with steps of {step:g}.")
        elif step is None and axis not in data.coords and (step := stored.get(key)) is not None:
            notes.append(f"Took the step of {axis} from d{key} = {step:g} in the file.")
        if step is None:
            continue
        if axis in data.dims:
            data = data.assign_coords({axis: even_coordinate(key, step, data.sizes[axis])})
        else:
            old = data.variables[axis]
            distinct, ranks = np.unique(old.values, return_inverse=True)
            points = even_coordinate(key, step, len(distinct))[ranks]
            attrs = {"axis_number": old.attrs["axis_number"]}
            data = data.assign_coords({axis: (old.dims, points, attrs)})
    return data


def has_coordinate(data: xr.Dataset, axis: str) -> bool:
    return axis in data.coords and data.variables[axis].attrs.get("role") != "label"
