"""Decide what the axes of a wide table are called, and which of them is time."""

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_wide_tables import COLUMN, ROW
from pdesift.reading.axes.time_and_space import is_temporal
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, axis_names


def with_named_axes(data: xr.Dataset, options: ReadOptions) -> xr.Dataset:
    """A result of `wide_dataset` with its axes named. One that pairs with a dimension is it."""
    down, across = data.attrs["down"], data.attrs["across"]
    data, dims = data.drop_attrs(deep=False), axis_names(options)
    if len(down) > 1 or len(across) > 1:
        taken = [*down, *across]
        timed = any(naming.time_rank(name) or is_temporal(c) for name, c in (down | across).items())
        free = [*dims, *([] if timed else ["t"]), *naming.SPACE_LETTERS]
        name = next(n for n in free if n not in taken and n not in map(str.lower, taken))
        return data.assign_coords({key or name: c for key, c in (down | across).items()})
    sides = [next(iter(side.items()), ("", None)) for side in (down, across)]
    dated = [coordinate is not None and is_temporal(coordinate) for _, coordinate in sides]
    names = _axis_names([name for name, _ in sides], dated, dims, options.get("time"))
    # With several runs, the rows repeat their coordinate, and so stay rows.
    has_runs = down and any(naming.is_run(str(name)) for name in data.coords)
    along = [ROW if has_runs else names[0], names[1]]
    coords = {
        name: (dim, c.values, c.attrs)
        for name, dim, (_, c) in zip(names, along, sides, strict=True)
        if c is not None
    }
    renames = {old: new for old, new in zip((ROW, COLUMN), along, strict=True) if old != new}
    return data.rename(renames).assign_coords(coords)


def _axis_names(
    names: list[str], dated: list[bool], dims: list[str], time: str | None
) -> list[str]:
    """The axis down the rows and the one across the columns."""
    timed = [
        is_date or bool(name and (name == time or naming.time_rank(name)))
        for name, is_date in zip(names, dated, strict=True)
    ]
    if dims:
        if len(dims) != 2:
            raise InputError(f"A wide table has two axes, but `dims` names {listed(dims)}.")
        for side, name, dim, is_time in zip(("rows", "columns"), names, dims, timed, strict=True):
            as_time = dim == time or bool(naming.time_rank(dim))
            if dim != name and (
                is_time and not as_time or as_time and naming.is_surely_space(name)
            ):
                raise InputError(
                    f"The table's {side} are {name or 'times'}, but `dims` makes them {dim}: name "
                    "the axis down the rows first."
                )
        return [
            time if name == time and name else dim for name, dim in zip(names, dims, strict=True)
        ]
    spatial = [bool(name) and (naming.is_space(name) or time == "t") for name in names]
    if not (any(timed) or any(spatial) or all(names)):
        raise InputError(
            "The table does not say which axis is time: write t or x in its corner cell, or give "
            '`dims="t,x"` if time runs down the rows and `dims="x,t"` if it runs across.'
        )
    clock = timed.index(True) if any(timed) else int(spatial[0])
    return [name or ("t" if index == clock else "x") for index, name in enumerate(names)]
