"""Find the true coordinates of a Dataset whose dimensions only count, such as `frame` or `i`."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_arrays import mesh_vector
from pdesift.reading.axes.time_and_space import (
    Variables,
    counts_runs,
    is_monotonic,
    is_spatial,
    is_temporal,
)
from pdesift.reading.notes import listed


def variables_of(data: xr.Dataset) -> dict[str, xr.Variable]:
    return {str(name): variable for name, variable in data.variables.items()}


def with_given_names(data: xr.Dataset, main: str, dims: Sequence[str]) -> xr.Dataset:
    """With the axes of `main` renamed to `dims` in order, unless those are their names already."""
    variables, own = variables_of(data), [str(dim) for dim in data[main].dims]
    own = [dim for dim in own if data.sizes[dim] > 1] if len(dims) < len(own) else own
    timed = [d for d in own if naming.time_rank(d) > 1 or (d in data and is_temporal(variables[d]))]
    if {timed[0] if dim == "t" and timed else dim for dim in dims} == set(own):
        return data
    if len(dims) != len(own):
        raise InputError(f"{main} has the axes {listed(own)}: name each of them in `dims`.")
    renames = {old: new for old, new in zip(own, dims, strict=True) if old != new}
    for old, new in renames.items():
        clash = new in own or (new in data and variables[new].dims != (old,))
        if clash or (old in timed[:1] and not naming.time_rank(new)):
            raise InputError(
                f"{main} names its axes {listed(own)}, and `dims` contradicts that: leave it out."
            )
    swaps = {old: new for old, new in renames.items() if new in data}
    return data.swap_dims(swaps).rename({o: n for o, n in renames.items() if o not in swaps})


def true_coordinates(
    data: xr.Dataset, main: str, named: Sequence[str], time: str | None
) -> dict[str, xr.Variable]:
    """The variables that give the times or places behind those dimensions of `main` that count.

    `named` are the ones that the user chose. An array from `meshgrid` becomes a vector.
    """
    variables, field = variables_of(data), data.variables[main]
    found = {}
    for name, variable in variables.items():
        if name == main or name in data.dims or not set() < set(variable.dims) <= set(field.dims):
            continue
        timed = name == time or is_temporal(variable)
        placed = variable.dtype.kind in "iuf" and (naming.is_axis(name) or is_spatial(variable))
        if name in named or timed or (placed and not named):
            vector = mesh_vector(variable) if variable.ndim > 1 else variable
            if vector is not None or name in data.coords or variable.ndim < field.ndim:
                found[name] = variable if vector is None else vector
    return {
        name: variable
        for name, variable in found.items()
        if name in named
        or any(
            _yields_to(str(dim), variables, name, name in data.coords, time)
            for dim in variable.dims
        )
    }


def _yields_to(dim: str, variables: Variables, name: str, marked: bool, time: str | None) -> bool:
    """Whether a dimension gives way to a variable. A real coordinate stays."""
    if dim == time or counts_runs(dim, variables):
        return False
    if dim not in variables:
        return True
    own = variables[dim]
    if is_temporal(own) or naming.time_rank(dim) > 1:
        return False
    if naming.is_space(dim) or is_spatial(own):
        return is_index(own) and (marked or naming.axis_name(name) == dim)
    return True


def is_index(coordinate: xr.Variable) -> bool:
    """Whether a coordinate is just 0, 1, 2... or 1, 2, 3..."""
    if coordinate.dtype.kind not in "iu" or "units" in coordinate.attrs or not coordinate.size:
        return False
    return coordinate.values[0] in (0, 1) and bool(np.all(np.diff(coordinate.values) == 1))


def stand_ins(coordinates: Variables, time: str | None) -> dict[str, str] | None:
    """The one vector that stands for each dimension, as `time(frame)` does for `frame`.

    None if the coordinates do not pair off with dimensions, as for stations in a plane.
    """
    chosen: dict[str, str] = {}
    for dim in dict.fromkeys(str(v.dims[0]) for v in coordinates.values() if v.ndim == 1):
        along = {name: v for name, v in coordinates.items() if v.dims == (dim,)}
        timed = [n for n, v in along.items() if n == time or is_temporal(v)]
        ordered = [n for n, v in along.items() if is_monotonic(v.values)]
        sure = [n for n, v in along.items() if naming.is_surely_space(n) or is_spatial(v)]
        if timed or any(naming.time_rank(name) for name in ordered):
            chosen[dim] = max(
                timed or ordered,
                key=lambda n: (
                    n == time,
                    along[n].attrs.get("standard_name") == "time",
                    naming.time_rank(n),
                ),
            )
        elif len(sure) > 1 and not set(sure) <= set(ordered):
            return None
        elif sure or ordered:
            name = max(sure or ordered, key=lambda n: n.lower() in naming.SPACE_LETTERS)
            if len(np.unique(along[name].values)) < along[name].size:
                return None
            chosen[dim] = name
    curved = any(
        v.ndim > 1
        and not set(v.dims) <= set(chosen)
        and not all(map(naming.is_axis, map(str, v.dims)))
        for name, v in coordinates.items()
        if naming.is_surely_space(name) or is_spatial(v) or is_temporal(v)
    )
    return None if curved else chosen
