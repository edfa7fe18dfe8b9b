"""Give axes the coordinates that the user states, or that a file states as steps."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import as_floats, seconds_in
from pdesift.reading.axes.selection import as_dates, as_number
from pdesift.reading.axes.time_and_space import Variables
from pdesift.reading.formats import opening
from pdesift.reading.notes import listed, spacing_option
from pdesift.reading.options import ReadOptions, by_axis
from pdesift.reading.tables.cells import parse_cells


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
    """Apply `spacing`, `coords` and `origin`. `keys` has each axis's letter, `stored` its step."""
    spacing, coords, origin = (by_axis(o, options, keys) for o in ("spacing", "coords", "origin"))
    if both := spacing.keys() & coords.keys():
        raise InputError(f"Give {both.pop()} either `spacing` or `coords`, not both.")
    for axis, key in keys.items():
        step, placed = spacing.get(axis), has_coordinate(data, axis)
        if (
            step is None
            and not placed
            and axis not in coords
            and (step := stored.get(key)) is not None
        ):
            notes.append(f"Took the step of {axis} from d{key} = {step:g} in the file.")
        if step is not None or axis in coords:
            ranks, labels = _ranks(data, axis)
            if step is None:
                points, source = _listed_points(axis, coords[axis], labels), "the given points"
            else:
                points, source = even_coordinate(key, step, len(labels)), f"steps of {step:g}"
            notes += [f"Replaced the coordinate {axis} with {source}."] * placed
            data = _with_points(data, axis, points[ranks], {})
            if (unplaced := pd.isna(points[ranks])).any():
                left_out = [label for label, p in zip(labels, points, strict=True) if pd.isna(p)]
                notes.append(f"Left out {listed(left_out)}, for which `coords` has no position.")
                data = data.isel({data[axis].dims[0]: ~unplaced})
        if axis in origin:
            data = _with_origin(data, axis, origin[axis])
    return data


def _ranks(data: xr.Dataset, axis: str) -> tuple[np.ndarray, list[str]]:
    """Which of an axis's points each entry is, and what those points are called."""
    own = data[axis]
    if axis in data.dims:
        values, ranks = own.values, np.arange(own.size)
    else:
        values, ranks = np.unique(own.values, return_inverse=True)
    if "labels" in own.attrs:
        return ranks, [own.attrs["labels"][int(value)] for value in values]
    return ranks, [f"{v:g}" if isinstance(v, float) else str(v) for v in values]


def _with_points(
    data: xr.Dataset, axis: str, points: np.ndarray, attrs: dict[str, Any]
) -> xr.Dataset:
    kept = {key: value for key, value in data[axis].attrs.items() if key == "axis_number"}
    return data.assign_coords({axis: (data[axis].dims, points, kept | attrs)})


def _listed_points(axis: str, stated: Any, labels: list[str]) -> np.ndarray:
    """One point for each label; NaN for those that a mapping leaves out."""
    if isinstance(stated, str | os.PathLike):
        stated = _read_points(Path(stated))
    if isinstance(stated, Mapping):
        by_name = {str(name): point for name, point in stated.items()}
        if unknown := by_name.keys() - set(labels):
            raise InputError(f"`coords` names {min(unknown)!r}: choose from {listed(labels)}.")
        stated = [by_name.get(label, np.nan) for label in labels]
    points: Any = np.asarray(stated)
    if points.ndim == 1 and points.dtype.kind in "OU":
        points = parse_cells(pd.Series(points, range(1, points.size + 1)), "`coords`", ".")
    if points is None or points.shape != (len(labels),):
        raise InputError(
            f"Axis {axis} has {len(labels)} points: give `coords` as many numbers or dates."
        )
    return points


def _read_points(path: Path) -> Any:
    """A text file's one row or column of points, or its names and points, as a mapping."""
    if opening.format_of(path) != "text":
        raise InputError(f"`coords` takes a text file, which {path.name} is not: save it as .csv.")
    table = opening.open_tables(path, "text", [])[""]
    columns = [table.column(index, str(index + 1)) for index in range(table.body.shape[1])]
    if len(columns) == 2 and columns[1] is not None and len(table.body) > 1:
        return dict(zip(table.body.iloc[:, 0].astype(str).str.strip(), columns[1], strict=True))
    if 1 not in table.body.shape or any(column is None for column in columns):
        raise InputError(f"{path.name} must list one point on each line, or a name and a point.")
    return np.concatenate([column for column in columns if column is not None])


def _with_origin(data: xr.Dataset, axis: str, origin: Any) -> xr.Dataset:
    """With the axis shifted, so that its lowest point is `origin`. A date makes it hold dates."""
    if not has_coordinate(data, axis):
        raise InputError(f"Axis {axis} needs `spacing` before it can have an `origin`.")
    points, attrs = as_floats(axis, data.variables[axis], [])
    attrs.pop("start_date", None)
    points = points - np.nanmin(points)
    if (number := as_number(origin)) is not None:
        return _with_points(data, axis, points + number, attrs)
    if not (unit := seconds_in(attrs.get("units", "s"))):
        raise InputError(f"Axis {axis} is in {attrs['units']}, so its `origin` must be a number.")
    dates = as_dates(origin, "origin")[0] + pd.to_timedelta(points * unit, unit="s")
    return _with_points(data, axis, dates.to_numpy(), {})


def has_coordinate(data: xr.Dataset, axis: str) -> bool:
    return axis in data.coords and data.variables[axis].attrs.get("role") != "label"
