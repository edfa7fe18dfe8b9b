"""Find the fields of an xarray object, and put them on their true axes."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE
from pdesift.reading import limits, naming
from pdesift.reading.axes.in_datasets import (
    stand_ins,
    true_coordinates,
    variables_of,
    with_given_names,
)
from pdesift.reading.axes.time_and_space import counts_runs
from pdesift.reading.fields.among_columns import from_columns
from pdesift.reading.fields.measurement_errors import arrays_as_columns
from pdesift.reading.fields.roles import main_field
from pdesift.reading.fields.run_plan import axes_of
from pdesift.reading.fields.scalars import may_be_scalar, without_scalars
from pdesift.reading.options import ReadOptions, axis_names, placed_axes
from pdesift.reading.tables.columns import numbered_labels


def as_dataset(data: Any) -> xr.Dataset:
    """A sole field without a usable name is `u`."""
    if isinstance(data, xr.DataArray):
        name = "" if data.name is None or data.name in data.coords else str(data.name)
        return data.to_dataset(name="u" if naming.is_anonymous(name) else name)
    if not isinstance(data, xr.Dataset):
        raise InputError(
            f"The data is a {type(data).__name__}, which does not name its axes: wrap it as "
            "xarray.DataArray(values, coords={'t': t, 'x': x})."
        )
    names = {name: str(name) for name in data.data_vars}
    if len(names) == 1 and naming.is_anonymous(*names.values()):
        names = dict.fromkeys(names, "u")
    renames = {old: new for old, new in names.items() if old != new}
    return data.rename(renames) if renames else data


def on_true_axes(data: xr.Dataset, options: ReadOptions, notes: list[str]) -> xr.Dataset:
    """With each dimension that only counts replaced by the coordinates along it."""
    main, dims, time = main_field(data, options), axis_names(options), options.get("time")
    field = data.variables[main]
    if field.size == 0:
        raise InputError(f"{main} is empty: check the step that wrote it.")
    if field.dims == (SAMPLE,) and axes_of(data, main) and not dims:
        return data
    if stacked := [d for d in field.dims if isinstance(data.indexes.get(d), pd.MultiIndex)]:
        data = data.reset_index(stacked)
    if field.ndim == 1 and sum(v.dims == field.dims for v in data.variables.values()) > 2:
        return as_rows(data, main, options, notes)
    named = [dim for dim in dims if dim in data.variables and dim not in data.dims]
    if dims and not (named and all(d == "t" or d in data or d in data.dims for d in dims)):
        data, named = with_given_names(data, main, dims), []
    coordinates = true_coordinates(data, main, named, time)
    swaps = stand_ins(coordinates, time)
    if swaps is None or not set(named) <= set(swaps.values()):
        # With stated steps, a curvilinear grid is taken as an even one.
        stepped = placed_axes(options) - {"t", time}
        if named or not (stepped or field.size > limits.MAX_VALUES):
            return as_rows(data, main, options, notes)
        swaps = stand_ins({n: v for n, v in coordinates.items() if naming.time_rank(n)}, time)
    if not swaps:
        return data
    notes += [f"Took {new} as the coordinate of {old}." for old, new in swaps.items()]
    data = data.assign_coords({name: coordinates[name] for name in swaps.values()})
    return data.swap_dims(swaps).drop_vars(swaps, errors="ignore")


def as_rows(data: xr.Dataset, main: str, options: ReadOptions, notes: list[str]) -> xr.Dataset:
    """The data taken as a long table with one row for each value of `main`."""
    sizes = data.variables[main].sizes
    repeats = [str(dim) for dim in sizes if counts_runs(str(dim), variables_of(data))]
    runs = {"run": (repeats[0], np.arange(sizes[repeats[0]]))} if repeats else {}
    stepped = {
        dim: range(n) for dim, n in sizes.items() if dim not in data and naming.time_rank(str(dim))
    }
    data = data.drop_vars(repeats, errors="ignore").assign_coords(
        runs | (stepped if "t" in placed_axes(options) else {})
    )
    columns = {}
    for name, variable in (variables_of(data) | arrays_as_columns(data, options)).items():
        if variable.ndim and set(variable.dims) <= set(sizes):
            values = variable.to_base_variable().set_dims(sizes).values.ravel()
            attrs = {key: value for key, value in variable.attrs.items() if key != "axis_number"}
            columns[name] = xr.Variable("row", values, attrs, variable.encoding)
            if (naming.is_run(name) or naming.is_sensor(name)) and values.dtype.kind in "OSU":
                columns[name] = numbered_labels(pd.Series(values))
    # Where xarray's coordinates hold the axes, its data variables are values whatever their names.
    marked = any(naming.is_space(str(name)) for name in data.coords if name in columns)
    fields = [str(name) for name in data.data_vars if marked and not naming.is_clock(str(name))]
    # What is the same throughout a run is neither a position nor a label of the rows.
    of_runs = [
        str(n) for n in data.coords if n != "run" and repeats and data[n].dims == (repeats[0],)
    ]
    scalars = {name: v for name, v in variables_of(data).items() if may_be_scalar(name, v)}
    known = of_runs if options.get("dims") else fields + of_runs
    table = from_columns(columns, without_scalars(options, scalars), notes, known)
    labels = [name for name in table.data_vars if name in data.coords and name not in of_runs]
    return table.set_coords(labels).assign_coords(scalars).assign_attrs(data.attrs)
