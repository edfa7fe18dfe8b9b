"""Read a user's file as a Dataset with named dimensions."""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.storage import PathLike
from pdesift.reading import limits, naming
from pdesift.reading.axes.time_and_space import Variables, find_time, stand_ins, step_keys
from pdesift.reading.fields.among_arrays import from_arrays
from pdesift.reading.fields.among_tables import from_sheets
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.roles import main_variable
from pdesift.reading.formats import opening
from pdesift.reading.notes import as_attrs, listed, spacing_option
from pdesift.reading.options import ReadOptions, as_list, axis_names, check_names


def read(path: PathLike, **options: Unpack[ReadOptions]) -> xr.Dataset:
    """The fields in a file, ready for `as_runs`; `attrs["notes"]` says what was chosen.

    Data past `limits.MAX_VALUES` is left on disk, to be read in pieces.
    """
    path = Path(path)
    form = opening.format_of(path)
    check_names(options)
    var, dims = as_list(options.get("var")), axis_names(options.get("dims"))
    time, spacing = options.get("time"), options.get("spacing")
    notes: list[str] = []
    with ExitStack() as stack:
        if opening.holds_tables(form):
            arrays: Variables = {}
            data = from_sheets(opening.open_tables(path, form, notes), var, dims, time, notes)
        else:
            arrays = opening.open_arrays(path, form, stack)
            with opening.reading(path, form):
                data = from_arrays(arrays, var, dims, time, notes)
        data = _with_axes(_narrowed(data, var), stored_steps(arrays), spacing or {}, time, notes)
        if sum(variable.size for variable in data.variables.values()) <= limits.MAX_VALUES:
            with opening.reading(path, form):
                data.load()
        else:
            data.set_close(stack.pop_all().close)
    data.attrs = as_attrs([f"{path.name}: {notes.pop()}", *notes])
    return data


def _narrowed(data: xr.Dataset, var: Sequence[str] | None) -> xr.Dataset:
    """The variables asked for. Masks and vectors stay as coordinates, for `as_runs` to use."""
    if not var:
        return data
    chosen = naming.choose(var, [str(name) for name in data.data_vars])
    rest = [name for name in data.data_vars if name not in chosen]
    kept = [n for n in rest if data[n].ndim == 1 or may_be_mask(str(n), data.variables[n])]
    return data.set_coords(kept)[chosen]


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
            f"The step d{key} is {step}: give a positive number with {spacing_option(key)}."
        )
    return step * np.arange(length, dtype=float)


def _with_axes(
    data: xr.Dataset,
    stored: Mapping[str, float],
    spacing: Mapping[str, float],
    time: str | None,
    notes: list[str],
) -> xr.Dataset:
    """With time marked, the steps applied, and a last note that sums up the choice."""
    main = main_variable({str(name): data.variables[name] for name in data.data_vars})
    variables = {str(name): variable for name, variable in data.variables.items()}
    renames = stand_ins([str(dim) for dim in variables[main].dims], variables, time)
    if renames:
        notes += [f"Took {new} as the coordinate of {old}." for old, new in renames.items()]
        data = data.swap_dims(renames).drop_vars(renames, errors="ignore")
    dims = [str(dim) for dim in data[main].dims]
    time = find_time(dims, {str(name): v for name, v in data.variables.items()}, time)
    keys = step_keys([dim for dim in dims if data.sizes[dim] > 1], time)
    if unknown := [key for key in spacing if key not in (*keys, *keys.values())]:
        options = listed(f"{spacing_option(key)} for {dim}" for dim, key in keys.items())
        raise InputError(f"There is no axis for {spacing_option(unknown[:1])}: use {options}.")
    for dim, key in keys.items():
        step = spacing.get(key, spacing.get(dim))
        if step is not None and dim in data.coords:
            notes.append(f"Replaced the coordinate {dim} with steps of {step:g}.")
        elif step is None and dim not in data.coords and (step := stored.get(key)) is not None:
            notes.append(f"Took the step of {dim} from d{key} = {step:g} in the file.")
        if step is not None:
            data = data.assign_coords({dim: even_coordinate(key, step, data.sizes[dim])})
    if time in data.coords:
        data[time].attrs["axis"] = "T"
    axes = ", ".join(f"{dim} ({data.sizes[dim]} points)" for dim in dims)
    clock = "" if naming.time_rank(time) > 3 else f"; time is {time}"
    notes.append(f"read {listed(data.data_vars)} on the axes {axes}{clock}.")
    return data
