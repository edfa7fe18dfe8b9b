"""Tell time from space, and find the variable that holds each axis's coordinate."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.notes import listed

Variables = Mapping[str, xr.Variable]


def is_temporal(coordinate: xr.Variable) -> bool:
    """Whether the type or the CF attributes mark a coordinate as time."""
    attrs = coordinate.attrs
    return (
        coordinate.dtype.kind in "mM"
        or str(attrs.get("axis")) == "T"
        or str(attrs.get("standard_name")) == "time"
        or " since " in str(attrs.get("units"))
        or str(attrs.get("dtype")).startswith("timedelta")
        or (
            coordinate.dtype == object
            and any(hasattr(v, "year") for v in coordinate.values.flat[:1])
        )
    )


def is_spatial(coordinate: xr.Variable) -> bool:
    """Whether the CF attributes mark a coordinate as a position."""
    attrs = coordinate.attrs
    name = str(attrs.get("standard_name"))
    return (
        str(attrs.get("axis")) in ("X", "Y", "Z")
        or name in ("longitude", "latitude", "grid_longitude", "grid_latitude")
        or name.endswith("_coordinate")
    )


def counts_runs(name: str, variables: Variables) -> bool:
    """Whether its name or its CF attributes say that an axis counts repetitions."""
    attrs = variables[name].attrs if name in variables else {}
    marked = str(attrs.get("standard_name")) == "realization" or str(attrs.get("axis")) == "E"
    return marked or naming.is_run(name)


def guess_time(dims: Sequence[str], variables: Variables) -> str | None:
    """The axis that type, attributes or name mark as time, or the only one that is not space."""
    marked = [dim for dim in dims if dim in variables and is_temporal(variables[dim])]
    best = max(marked or dims, key=naming.time_rank, default=None)
    if marked or (best and naming.time_rank(best)):
        return best
    others = [dim for dim in dims if not naming.is_space(dim) and not counts_runs(dim, variables)]
    return others[0] if len(others) == 1 and any(map(naming.is_space, dims)) else None


def find_time(dims: Sequence[str], variables: Variables, time: str | None) -> str:
    if time is None or time not in dims:
        guess = guess_time(dims, variables)
        # `time="t"` always means time, and `time="tt"` still holds once `tt` has become `t`.
        if guess and (time is None or naming.axis_name(naming.leaf(time)) in ("t", guess)):
            return guess
        cause = f"There is no axis {time!r}" if time else "No axis is named like time"
        raise InputError(f"{cause}: say which of {listed(dims)} is time with `time`.")
    return time


def step_keys(dims: Sequence[str], time: str, variables: Variables) -> dict[str, str]:
    """The letter by which `spacing` addresses each axis."""
    space = sorted(
        dim
        for dim in dims
        if dim != time and not counts_runs(dim, variables) and dim.lower() not in naming.COMPONENTS
    )
    keys = {dim: dim.lower() for dim in space if dim.lower() in naming.SPACE_LETTERS}
    free = [letter for letter in naming.SPACE_LETTERS if letter not in keys.values()]
    return {time: "t"} | keys | dict(zip([d for d in space if d not in keys], free, strict=False))


def is_monotonic(values: np.ndarray) -> bool:
    if values.dtype.kind not in "iufmM":
        return False
    return bool(np.all(values[1:] > values[:-1]) or np.all(values[1:] < values[:-1]))
