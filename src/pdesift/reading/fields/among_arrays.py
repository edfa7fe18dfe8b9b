"""Find the fields and their coordinates among the arrays of a file."""

import os
import re
from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_arrays import (
    coordinate_vectors,
    match_axes,
    mesh_axis,
    point_coordinates,
)
from pdesift.reading.axes.time_and_space import Variables
from pdesift.reading.fields.among_columns import from_columns
from pdesift.reading.fields.among_variables import as_dataset, as_rows, on_true_axes
from pdesift.reading.fields.frames import join_frames
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.roles import (
    SET_ASIDE,
    is_by_product,
    is_error,
    is_numeric,
    main_variable,
)
from pdesift.reading.formats.cf import FILL_ATTRS
from pdesift.reading.formats.named_arrays import unnamed
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.missing_values import tested_names
from pdesift.reading.notes import listed
from pdesift.reading.options import (
    ReadOptions,
    axis_names,
    error_names,
    placed_axes,
    variable_names,
)
from pdesift.reading.tables.columns import column_names

# Stands for the axis that counts the points of a flattened plane.
_POINT = "position number"


def from_arrays(arrays: Variables, options: ReadOptions, notes: list[str]) -> xr.Dataset:
    """The largest field that has coordinates, or those in `var`, with all that shares its axes."""
    var, dims, time = variable_names(options), axis_names(options), options.get("time")
    if dims:  # They overrule the names that an image's axes have by convention.
        arrays = {
            p: unnamed(v.data) if "conventional_dims" in v.encoding else v
            for p, v in arrays.items()
        }
    arrays = {path: squeezed(variable) for path, variable in join_frames(arrays, notes).items()}
    names = _field_names(arrays)
    asked = naming.choose(var, names.values()) if var else []
    asked = [path for name in asked for path in arrays if names[path] == name]
    errors = naming.choose(error_names(options), arrays, "errors")
    usable = {path: v for path, v in arrays.items() if path not in errors and not is_error(v)}
    main = main_array({path: arrays[path] for path in asked} or usable, arrays)
    nearby = _nearby(main, arrays, asked)
    if arrays[main].size == 0:
        raise InputError(f"{main} is empty: check the step that wrote it.")
    if _names_its_axes(arrays[main], nearby):
        return on_true_axes(_with_named_axes(main, nearby, notes), options, notes)
    if arrays[main].ndim < 2:
        columns = {naming.leaf(p): v for p, v in nearby.items() if v.shape == arrays[main].shape}
        if len(columns) < 3 or arrays[main].ndim == 0:
            raise InputError(
                f"{main} has shape {arrays[main].shape}, but a field needs a time axis and a "
                "space axis: check the export, or choose another array with `var`."
            )
        return from_columns(columns, options, notes)
    if _is_table(arrays[main], nearby, options):
        rows = sorted([arrays[main].values, arrays[main].values.T], key=len)[0]
        notes.append(f"Took {main} as a table that starts with the columns {listed(dims)}.")
        labelled = zip(column_names(dims, len(rows)), rows, strict=True)
        columns = {name: xr.Variable("row", values) for name, values in labelled}
        return from_columns(columns, options | {"var": None}, notes)

    others = {path: variable for path, variable in nearby.items() if path not in asked + [main]}
    shape = arrays[main].shape
    if points := point_coordinates(shape, others):
        others = {path: v for path, v in others.items() if path not in points}
        others[_POINT] = unnamed(np.arange(next(iter(points.values())).size))
    axes, coords = match_axes(main, arrays[main], others, dims, time, notes)
    fields, unused = {}, []
    for path, variable in nearby.items():
        name = naming.leaf(names[path])
        if (
            path in points
            or path in others
            and (path in coords.values() or mesh_axis(path, variable) is not None)
        ):
            continue
        place = axes if variable.shape == shape else _axes_by_length(variable, axes, shape)
        wanted = (
            path in asked + errors
            or name in tested_names(options)
            or (not asked and variable.ndim == len(shape))
        )
        if place and (wanted or may_be_mask(name, variable)) and name not in axes:
            fields[name] = renamed(variable, dict(zip(map(str, variable.dims), place, strict=True)))
        elif path in asked:
            raise InputError(
                f"{name} has shape {variable.shape}, which does not fit the shape {shape} of "
                f"{main}: leave one of them out of `var`."
            )
        elif not asked and (place or variable.ndim > 1):
            unused.append(name)
    if unused:
        notes.append(f"Left out {listed(unused)}, of another shape than {names[main]}.")
    fills = [v.values for p, v in others.items() if naming.leaf(p) in FILL_ATTRS and not v.ndim]
    for variable in fields.values() if fills else ():
        variable.attrs.setdefault("missing_value", fills)
    vectors = coordinate_vectors(others, time)
    data = xr.Dataset(
        fields, {a: (a, vectors[p].values, vectors[p].attrs) for a, p in coords.items()}
    )
    if along := [axis for axis, path in coords.items() if path == _POINT]:
        places = {naming.leaf(p): (_POINT, v.values, v.attrs) for p, v in points.items()}
        data = data.drop_vars(along).rename({along[0]: _POINT}).assign_coords(places)
        return as_rows(data, naming.leaf(names[main]), options | {"dims": None}, notes)
    return data


def _names_its_axes(field: xr.Variable, arrays: Variables) -> bool:
    """Whether the file names each axis, or all that it has coordinates for."""
    named = set(map(naming.leaf, arrays))
    bare = [n for d, n in field.sizes.items() if naming.is_anonymous(str(d)) and d not in named]
    vectors = [v for v in arrays.values() if v.ndim == 1 and naming.is_anonymous(str(v.dims[0]))]
    return len(bare) < field.ndim and not any(vector.size in bare for vector in vectors)


def _is_table(matrix: xr.Variable, arrays: Variables, options: ReadOptions) -> bool:
    """Whether a narrow matrix has a column per coordinate and field, rather than per sensor."""
    narrow = min(matrix.shape)
    placed = placed_axes(options) or any(v.shape == (narrow,) for v in arrays.values())
    return matrix.ndim == 2 and 0 < len(axis_names(options)) < narrow < LONG_AXIS and not placed


def squeezed(variable: xr.Variable) -> xr.Variable:
    """Without unnamed axes of length one, such as MATLAB gives every vector."""
    idle = {d: 0 for d, n in variable.sizes.items() if n == 1 and naming.is_anonymous(str(d))}
    return variable.isel(idle) if idle else variable


def _field_names(arrays: Variables) -> dict[str, str]:
    """The name that each array would have as a field: `U{2}` is `U2`, and `arr_0` is `u`."""
    spare = iter(name for name in "uvw" if name not in arrays)
    return {
        path: next(spare, path)
        if naming.is_anonymous(path) and variable.ndim > 1
        else re.sub(r"[{}]", "", path)
        for path, variable in arrays.items()
    }


def main_array(candidates: Variables, arrays: Variables) -> str:
    lengths = {v.size for p, v in arrays.items() if v.ndim == 1 and naming.is_axis(naming.leaf(p))}
    fields = {
        path: variable
        for path, variable in candidates.items()
        if variable.ndim > 1 and is_numeric(variable) and not is_by_product(path, variable)
        if mesh_axis(path, variable) is None and variable.dtype != bool
    }
    gridded = {path: v for path, v in fields.items() if set(v.shape) - {1} <= lengths}
    timed = {v.size for p, v in arrays.items() if v.ndim == 1 and naming.time_rank(naming.leaf(p))}
    gridded = {path: v for path, v in gridded.items() if timed & set(v.shape)}
    main = main_variable(gridded or fields or candidates)
    twins = [path for path in fields if naming.leaf(path) == naming.leaf(main)]
    if len(twins) > 1:
        raise InputError(
            f"Several arrays are named {naming.leaf(main)!r}: choose with `var` from "
            f"{listed(twins)}."
        )
    return main


def _nearby(main: str, arrays: Variables, asked: Sequence[str]) -> dict[str, xr.Variable]:
    """Of arrays with the same name in several groups, the one that is closest to the field."""

    def closeness(path: str) -> tuple[bool, int, int]:
        shared = os.path.commonprefix([path.split("/"), main.split("/")])
        return path in asked, len(shared), -path.count("/")

    closest = {naming.leaf(path): path for path in sorted(arrays, key=closeness)}
    if hidden := [path for path in asked if path not in closest.values()]:
        raise InputError(
            f"Two of the variables are named {naming.leaf(hidden[0])!r}: choose one of them, or "
            "save them as separate files."
        )
    return {path: v for path, v in arrays.items() if closest[naming.leaf(path)] == path}


def _axes_by_length(
    variable: xr.Variable, axes: Sequence[str], shape: tuple[int, ...]
) -> list[str] | None:
    """The axes of an array of another shape than the field's, if its lengths tell them."""
    if variable.ndim > 1 and variable.shape in (shape[1:], shape[:-1]):
        return list(axes[1:] if variable.shape == shape[1:] else axes[:-1])
    if len(set(variable.shape)) == variable.ndim and all(
        shape.count(n) == 1 for n in variable.shape
    ):
        return [axes[shape.index(length)] for length in variable.shape]
    return None


def _with_named_axes(main: str, arrays: Variables, notes: list[str]) -> xr.Dataset:
    """Variables on other axes come along, set aside, so that a repaired file can keep them."""
    sizes, variables, unused = dict(arrays[main].sizes), {}, []
    for path, variable in arrays.items():
        fits = set() < set(variable.dims) <= set(arrays[main].dims)
        named = "is_coordinate" in variable.encoding
        if (fits or named) and all(sizes.setdefault(d, n) == n for d, n in variable.sizes.items()):
            variables[naming.leaf(path)] = variable
            variable.encoding[SET_ASIDE] = not fits
        if variable.ndim > 1 and not (fits and naming.leaf(path) in variables):
            unused.append(path)
    if unused:
        notes.append(f"Left out {listed(unused)}, on other axes than {main}.")
    data = xr.Dataset(variables, attrs=arrays[main].encoding.get("file_attrs"))
    data = data.set_coords([n for n, v in variables.items() if v.encoding.get("is_coordinate")])
    return as_dataset(data)


def renamed(variable: xr.Variable, renames: dict[str, str]) -> xr.Variable:
    copy = variable.to_base_variable().copy(deep=False)
    copy.dims = tuple(renames.get(str(dim), dim) for dim in variable.dims)
    return copy
