"""Put the rows of a long table onto their grid, or keep them as scattered samples."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE
from pdesift.reading import limits, naming
from pdesift.reading.axes.coverage import MIN_FILL, fills_grid
from pdesift.reading.axes.in_long_tables import Levels, combined, find_axes
from pdesift.reading.axes.time_and_space import Variables, find_time, is_temporal
from pdesift.reading.fields.roles import is_by_product, is_error
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, axis_names, error_names, variable_names
from pdesift.reading.tables.columns import is_counter
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW


def from_columns(
    columns: Variables, options: ReadOptions, notes: list[str], known: Sequence[str] = ()
) -> xr.Dataset:
    """A grid if the rows fill a good part of one and do not repeat; otherwise samples.

    The columns in `known` are no coordinates. `SOURCE_ROW` says which row each value came from.
    """
    # pandas hashes only numbers in this machine's byte order.
    columns = {
        name: column
        if column.dtype.isnative
        else column.copy(data=column.values.astype(column.dtype.newbyteorder()))
        for name, column in columns.items()
    }
    fields = naming.choose(variable_names(options), columns)
    errors = naming.choose(error_names(options), columns, "errors")
    aside = [
        name
        for name, column in columns.items()
        if name in errors
        or is_error(column)
        or is_by_product(name, column)
        or name in (SOURCE_ROW, SOURCE_COLUMN)
    ]
    usable = {name: column for name, column in columns.items() if name not in aside}
    levels = find_axes(usable, [*fields, *known], axis_names(options), options.get("time"))
    values, labels = _other_columns(columns, levels, fields + aside, notes)
    cells = combined(levels.values())
    rows = np.flatnonzero(cells >= 0)
    if len(rows) < len(cells):
        notes.append(f"Left out {len(cells) - len(rows)} rows that lack a coordinate.")
    repeated = pd.Index(cells[rows]).duplicated()
    if repeated.any() and _are_copies(cells, rows, repeated, values):
        notes.append(f"Left out {repeated.sum()} rows that are exact copies of others.")
        rows, repeated = rows[~repeated], repeated[~repeated]
    if repeated.any():
        row = rows[repeated.argmax()]
        place = ", ".join(f"{axis} = {columns[axis].values[row]}" for axis in levels)
        notes.append(f"Took {repeated.sum()} repeated rows as replicates, first at {place}.")
    labels.setdefault(SOURCE_ROW, xr.Variable("row", np.arange(len(cells))))

    shape = tuple(len(distinct) for distinct, _ in levels.values())
    small = math.prod(shape) <= min(len(rows) / MIN_FILL, limits.MAX_WHOLE_VALUES)
    if small and not repeated.any() and fills_grid(_spread(cells[rows], shape, True, False)):

        def placed(column: xr.Variable) -> xr.Variable:
            grid = _spread(cells[rows], shape, column.values[rows], np.nan)
            return xr.Variable(list(levels), grid, column.attrs, column.encoding)

        axes = {a: xr.Variable(a, own[0], columns[a].attrs) for a, own in levels.items()}
    else:

        def placed(column: xr.Variable) -> xr.Variable:
            return xr.Variable(SAMPLE, column.values[rows], column.attrs, column.encoding)

        axes = {axis: placed(columns[axis]) for axis in levels}
        own = [axis for axis in axes if not naming.is_run(axis)]
        time = find_time(own, axes, options.get("time"))
        for number, axis in enumerate([time, *sorted(set(own) - {time})]):
            axes[axis].attrs["axis_number"] = number
    data = xr.Dataset(
        {name: placed(column) for name, column in values.items()},
        axes | {name: placed(column) for name, column in labels.items()},
    )
    return _with_sensors_unplaced(data, list(levels))


def _other_columns(
    columns: Variables, axes: dict[str, Levels], kept: list[str], notes: list[str]
) -> tuple[dict[str, xr.Variable], dict[str, xr.Variable]]:
    """The columns of values, and those that only label the rows."""
    values, labels = {}, {}
    for name, column in columns.items():
        if name in axes:
            continue
        if (
            column.dtype.kind not in "biufc"
            or is_temporal(column)
            or name in (SOURCE_ROW, SOURCE_COLUMN)
        ):
            labels[name] = column
        elif name not in kept and (is_counter(name, column.values) or naming.is_clock(name)):
            notes.append(f"Left out the column {name}, which only counts.")
            labels[name] = column
        else:
            values[name] = column
    if not values:
        raise InputError(
            f"The table has the coordinates {listed(axes)} but no column of values: add one."
        )
    return values, labels


def _are_copies(
    cells: np.ndarray, rows: np.ndarray, repeated: np.ndarray, values: Variables
) -> bool:
    """Whether the repeated rows all repeat their values too, which replicates would not."""
    table = pd.DataFrame(dict(enumerate([cells, *(column.values for column in values.values())])))
    return bool(table.iloc[rows].duplicated().sum() == repeated.sum())


def _spread(cells: np.ndarray, shape: tuple[int, ...], values: object, blank: object) -> np.ndarray:
    values, size = np.asarray(values), math.prod(shape)
    if len(cells) == size:
        grid = np.empty(size, values.dtype)
    elif values.dtype.kind in "biufc":
        grid = np.full(size, blank, np.result_type(values.dtype, np.asarray(blank).dtype))
    else:
        grid = np.full(size, "" if values.dtype.kind in "OSU" else "NaT", values.dtype)
    grid[cells] = values
    return grid.reshape(shape)


def _with_sensors_unplaced(data: xr.Dataset, axes: list[str]) -> xr.Dataset:
    """A sensor's number is no position. It becomes the axis x, marked as lacking its coordinate."""
    for axis in axes:
        if naming.is_sensor(axis) and "x" not in data.variables:
            data = data.rename({axis: "x"})
            data.variables["x"].attrs["role"] = "label"
    return data
