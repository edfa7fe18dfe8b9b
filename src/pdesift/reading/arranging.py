"""Arrange data so that it lies on its true axes, as a grid or as samples, without loading it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_datasets import (
    variables_of,
)
from pdesift.reading.axes.selection import selected
from pdesift.reading.axes.stated import with_stated_coordinates
from pdesift.reading.axes.time_and_space import find_time, step_keys
from pdesift.reading.fields.among_tables import from_table
from pdesift.reading.fields.among_variables import as_dataset, on_true_axes
from pdesift.reading.fields.roles import main_field
from pdesift.reading.fields.run_plan import axes_of
from pdesift.reading.notes import as_attrs, notes_of
from pdesift.reading.options import ReadOptions, by_axis, check_names
from pdesift.reading.tables.data_frames import from_data_frame

Data: TypeAlias = xr.DataArray | xr.Dataset | pd.DataFrame


def arranged(data: Any, options: ReadOptions) -> xr.Dataset:
    """An xarray object or a DataFrame on its axes, with the options applied."""
    check_names(options)
    if options.get("fields"):
        raise InputError("`fields` is for files: name the variables of an array or a table itself.")
    if isinstance(data, pd.DataFrame):
        notes: list[str] = []
        dataset = from_table(from_data_frame(data), options, notes)
    else:
        dataset = as_dataset(data)
        notes = notes_of(data)
        dataset = on_true_axes(dataset, options, notes)
    return with_options(dataset, {}, options, notes).assign_attrs(as_attrs(notes))


def with_options(
    data: xr.Dataset, stored: Mapping[str, float], options: ReadOptions, notes: list[str]
) -> xr.Dataset:
    """With the options that address axes applied. `stored` has the steps that a file states."""
    if not (stored or any(map(options.get, ("spacing", "coords", "origin", "select")))):
        return data
    axes, variables = axes_of(data, main_field(data, options)), variables_of(data)
    time = find_time(axes, variables, options.get("time"))
    keys = step_keys([axis for axis in axes if data.sizes.get(axis) != 1], time, variables)
    data = with_stated_coordinates(data, keys, stored, options, notes)
    others = [
        *axes,
        *(name for name, v in variables.items() if naming.is_run(name) and v.ndim == 1),
    ]
    selectable = {axis: axis for axis in others} | keys
    return selected(data, by_axis("select", options, selectable), notes)
