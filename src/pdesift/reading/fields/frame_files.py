"""Join files that each hold one frame into the arrays of a single file."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.coordinates import as_floats
from pdesift.reading.axes.in_wide_tables import wide_dataset
from pdesift.reading.axes.time_and_space import Variables, guess_time, is_temporal
from pdesift.reading.fields.among_arrays import main_array, squeezed
from pdesift.reading.fields.frames import stacked
from pdesift.reading.fields.roles import is_numeric
from pdesift.reading.formats.cf import decoded_attrs, decoded_values
from pdesift.reading.formats.named_arrays import Arrays, unnamed
from pdesift.reading.options import ReadOptions, axis_names, placed_axes
from pdesift.reading.tables.columns import named_columns
from pdesift.reading.tables.labels import parse_label
from pdesift.reading.tables.table import Table


def table_arrays(table: Table, options: ReadOptions, notes: list[str]) -> Arrays:
    """A table's columns, or its matrix with the coordinates around it, as named arrays."""
    # What `spacing` and `coords` say of time tells nothing about the shape of a single frame.
    space = placed_axes(options) - {"t"}
    wide = wide_dataset(
        table, {"spacing": dict.fromkeys(space, 1.0), "time": options.get("time")}, notes
    )
    if wide is None:
        leading = [dim for dim in axis_names(options) if not naming.time_rank(dim)]
        columns = named_columns(table, leading if table.body.shape[1] > 1 else [], notes)
        return {name: unnamed(column.values, column.attrs) for name, column in columns.items()}
    arrays = {str(name): unnamed(field.values, field.attrs) for name, field in wide.items()}
    sides = [wide.attrs["down"], wide.attrs["across"]]
    for side, default in zip(sides, (axis_names(options) or ["", ""])[-2:], strict=False):
        arrays |= {name or default or "t": unnamed(c.values, c.attrs) for name, c in side.items()}
    if all(len(side) == 1 and "" not in side for side in sides):
        dims = [name for side in sides for name in side]
        for name, array in arrays.items():
            array.dims = dims if array.ndim == 2 else [name if name in dims else dims[0]]
    return arrays


def is_frame(arrays: Variables, options: ReadOptions) -> bool:
    """Whether a file shows that it has no more than one time."""
    arrays = {path: squeezed(variable) for path, variable in arrays.items()}
    if not any(is_numeric(variable) and variable.size > 1 for variable in arrays.values()):
        return False
    field = arrays[main_array(arrays, arrays)].squeeze()
    times = [arrays[path] for path in clocks(arrays, options)]
    if any(
        variable.ndim == 1 and variable.size in field.shape and _varies(variable)
        for variable in times
    ):
        return False
    dims, own = axis_names(options), [str(dim) for dim in field.dims]
    if field.ndim == 1:
        places = [
            v.values
            for p, v in arrays.items()
            if v.shape == field.shape and naming.is_space(naming.leaf(p))
        ]
        return bool(times) or not places or not pd.MultiIndex.from_arrays(places).has_duplicates
    if dims:
        return len(dims) > field.ndim or all(
            naming.is_space(d) and d != options.get("time") for d in dims
        )
    if not any(map(naming.is_anonymous, own)):
        return options.get("time") not in own and guess_time(own, arrays) is None
    vectors = [v for p, v in arrays.items() if naming.is_space(naming.leaf(p)) and v.size > 1]
    return bool(times) or len(vectors) >= field.ndim


def joined_frames(
    frames: Iterable[Variables], paths: Sequence[Path], options: ReadOptions, notes: list[str]
) -> tuple[Arrays, ReadOptions]:
    """The arrays of all frames together, and the options as they hold for those arrays."""
    loaded, stamps = [], []
    for arrays in frames:
        timed = clocks(arrays, options)
        stamps += [(naming.leaf(timed[0]), arrays[timed[0]])] if timed else []
        loaded.append({p: _loaded(v) for p, v in arrays.items() if p not in timed})
    name, times = _times(stamps, paths, options, notes)
    notes.append(f"Joined {len(paths)} files, {paths[0].name} to {paths[-1].name}, as frames.")
    first = loaded[0]
    main = first[main_array(first, first)]
    space = [dim for dim in axis_names(options) if dim != name and not naming.time_rank(dim)]
    columns = [path for path, variable in first.items() if variable.shape == main.shape]
    shared = [path for path in first if all(path in frame for frame in loaded)]
    if lacking := [path for path in columns if path not in shared]:
        raise InputError(f"Only some of the frames hold {lacking[0]}: export them alike.")

    if main.ndim == 1 and any(n in space or naming.is_space(n) for n in map(naming.leaf, columns)):
        # The places may differ from frame to frame, so the frames make one long table.
        joined = {
            p: unnamed(np.concatenate([f[p].values for f in loaded]), first[p].attrs)
            for p in columns
        }
        joined[name] = unnamed(
            np.repeat(times.values, [f[columns[0]].size for f in loaded]), times.attrs
        )
        steps = {p: v for p, v in first.items() if not v.ndim}
        return steps | joined, options | {"dims": [name, *space] if space else None}
    named = not any(naming.is_anonymous(str(dim)) for dim in main.dims)
    joined = {name: xr.Variable(name if named else "dim_0", times.values, times.attrs)}
    for path in shared:
        series = [frame[path] for frame in loaded]
        is_field = series[0].ndim == main.ndim and not naming.is_surely_space(naming.leaf(path))
        odd = [
            p
            for p, v in zip(paths, series, strict=True)
            if not (v.shape == series[0].shape if is_field else v.equals(series[0]))
        ]
        if odd and (is_field or naming.is_space(naming.leaf(path)) or path in main.dims):
            raise InputError(
                f"{path} differs between {paths[0].name} and {odd[0].name}: use one grid."
            )
        if is_field:
            joined[path] = stacked(series, always=paths[0] == paths[-1])
            if named and joined[path].ndim > main.ndim:
                joined[path].dims = (name, *map(str, series[0].dims))
        elif not odd:
            joined[path] = series[0]
    return joined, options | {"dims": [name, *space] if space else None}


def clocks(arrays: Variables, options: ReadOptions) -> list[str]:
    """The arrays that may hold time, the likeliest first."""

    def timeliness(path: str) -> tuple[bool, bool, bool, int]:
        name, variable = naming.leaf(path), arrays[path]
        marked = variable.attrs.get("standard_name") == "time"
        # A `T` of many values is a temperature, and a `frame` only counts.
        rank = naming.time_rank(name) * (name != "T" and naming.time_rank(name) > 1)
        return name == options.get("time"), marked, is_temporal(variable), rank

    found = [p for p, v in arrays.items() if sum(n > 1 for n in v.shape) < 2 and any(timeliness(p))]
    return sorted(found, key=timeliness, reverse=True)


def _varies(variable: xr.Variable) -> bool:
    return pd.Series(variable.values.ravel()).nunique() > 1


def _loaded(variable: xr.Variable) -> xr.Variable:
    """In memory and decoded, since each file may pack its values in its own way."""
    variable = variable.squeeze()
    values = variable.values
    if variable.dtype.kind in "iuf" and (variable.attrs or "dtype" in variable.encoding):
        values = decoded_values(variable)
    kept = ("reversed", "is_coordinate", "file_attrs", "conventional_dims")
    encoding = {key: value for key, value in variable.encoding.items() if key in kept}
    return xr.Variable(variable.dims, values, decoded_attrs(variable), encoding)


def _times(
    stamps: list[tuple[str, xr.Variable]],
    paths: Sequence[Path],
    options: ReadOptions,
    notes: list[str],
) -> tuple[str, xr.Variable]:
    """The name of time and each frame's: from the files, their names, or else the options."""
    if 0 < len(stamps) < len(paths):
        raise InputError("Only some of the frames state their time: export them alike.")
    if stamps:
        name, attrs = stamps[0][0], stamps[0][1].attrs
        values = np.array([stamp.values.flat[0] for _, stamp in stamps])
        if len({str(stamp.attrs.get("units")) for _, stamp in stamps}) > 1:
            # Each file may count from a date of its own.
            starts = [
                as_floats(name, xr.Variable("t", s.values.ravel()[:1], s.attrs), [])[1]
                for _, s in stamps
            ]
            if not all("start_date" in start for start in starts):
                raise InputError(f"The frames give {name} in different units: export them alike.")
            values, attrs = (
                np.array([start["start_date"] for start in starts], "datetime64[us]"),
                {},
            )
        return name, xr.Variable("t", values, attrs)
    labels = [parse_label(path.stem) for path in paths]
    timed = [label for label in labels if label and label.axes == ("t",) and not label.only_counts]
    if len(timed) == len(paths) and len({label.axis_units for label in timed}) == 1:
        notes.append("Took the times from the names of the files.")
        units = timed[0].axis_units[0]
        values = np.array([label.points[0].replace(",", ".") for label in timed], float)
        return "t", xr.Variable("t", values, {"units": units} if units else {})
    numbers = [float((re.findall(r"\d+(?:\.\d+)?", path.stem) or [0])[-1]) for path in paths]
    steps = np.diff(numbers)
    if "t" not in (options.get("coords") or ()) and not np.allclose(steps, steps[0], rtol=0.01):
        odd = int(abs(steps - np.median(steps)).argmax())
        raise InputError(
            f"The numbers of the frames jump from {paths[odd].name} to {paths[odd + 1].name}: add "
            "the missing ones, or give each frame's time with `coords`."
        )
    return "t", xr.Variable("t", np.arange(len(paths)), {"role": "label"})
