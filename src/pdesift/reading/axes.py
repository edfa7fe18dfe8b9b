"""Tell time from space, and turn each stored coordinate into ascending floats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even
from pdesift.reading import naming
from pdesift.reading.lattice import find_lattice
from pdesift.reading.notes import listed

Variables = Mapping[str, xr.Variable]

# Putting dropped points back may make an axis this many times longer.
MAX_GROWTH = 5
# An axis with short gaps after more than this share of its points is fitted more accurately as an
# uneven axis than by refilling so many cells.
THINNED_SHARE = 0.2
LONGEST_THINNED_STEP = 16
_SECONDS_IN = {
    **dict.fromkeys(("nanosecond", "ns"), 1e-9),
    **dict.fromkeys(("microsecond", "us"), 1e-6),
    **dict.fromkeys(("millisecond", "msec", "ms"), 1e-3),
    **dict.fromkeys(("second", "sec", "s"), 1.0),
    **dict.fromkeys(("minute", "min"), 60.0),
    **dict.fromkeys(("hour", "hr", "h"), 3600.0),
    **dict.fromkeys(("day", "d"), 86400.0),
}


@dataclass(frozen=True)
class Axis:
    """A tidy coordinate. `source` is each point's index in the stored data, -1 if it is absent."""

    name: str
    points: np.ndarray
    source: np.ndarray
    attrs: dict[str, Any]

    def __len__(self) -> int:
        return len(self.points)

    def part(self, window: slice) -> "Axis":
        return replace(self, points=self.points[window], source=self.source[window])


def is_temporal(coordinate: xr.Variable) -> bool:
    """Whether the type or the CF attributes mark a coordinate as time."""
    attrs = coordinate.attrs
    return (
        coordinate.dtype.kind in "mM"
        or str(attrs.get("axis")) == "T"
        or str(attrs.get("standard_name")) == "time"
        or " since " in str(attrs.get("units"))
        or str(attrs.get("dtype")).startswith("timedelta")
        or (coordinate.dtype == object and any(hasattr(v, "year") for v in coordinate.values[:1]))
    )


def guess_time(dims: Sequence[str], variables: Variables) -> str | None:
    """The axis that type, attributes or name mark as time, or the only one that is not space."""
    marked = [dim for dim in dims if dim in variables and is_temporal(variables[dim])]
    best = max(marked or dims, key=naming.time_rank, default=None)
    if marked or (best and naming.time_rank(best)):
        return best
    others = [dim for dim in dims if not naming.is_space(dim) and not naming.is_run(dim)]
    return others[0] if len(others) == 1 and any(map(naming.is_space, dims)) else None


def find_time(dims: Sequence[str], variables: Variables, time: str | None) -> str:
    if time is None or time not in dims:
        guess = guess_time(dims, variables)
        # `--time t` always means time, and `--time tt` still holds once `tt` has become `t`.
        if guess and (time is None or naming.axis_name(naming.leaf(time)) in ("t", guess)):
            return guess
        cause = f"There is no axis {time!r}" if time else "No axis is named like time"
        raise InputError(f"{cause}: say which of {listed(dims)} is time with --time NAME.")
    return time


def step_keys(dims: Sequence[str], time: str) -> dict[str, str]:
    """The letter by which `--dt`, `--dx`, `--dy` and `--dz` address each axis."""
    space = sorted(dim for dim in dims if dim != time and not naming.is_run(dim))
    keys = {dim: dim.lower() for dim in space if dim.lower() in naming.SPACE_LETTERS}
    free = [letter for letter in naming.SPACE_LETTERS if letter not in keys.values()]
    return {time: "t"} | keys | dict(zip([d for d in space if d not in keys], free, strict=False))


def stand_ins(dims: Sequence[str], variables: Variables, time: str | None) -> dict[str, str]:
    """Vectors that are the true coordinate of an axis, as `time(frame)` is of `frame`."""
    chosen = {}
    for dim in dims:
        along = [name for name, v in variables.items() if v.dims == (dim,) and name != dim]
        if not along or dim == time:
            continue
        # A counter such as `frame` gives way to real times; a real coordinate stays.
        if dim in variables and (naming.is_space(dim) or naming.time_rank(dim) > 1):
            continue
        timed = [n for n in along if n == time or is_temporal(variables[n])]
        named = [n for n in along if naming.is_axis(n) and is_monotonic(variables[n].values)]
        if timed or named:
            chosen[dim] = max(timed or named, key=lambda n: (n == time, naming.time_rank(n)))
    return chosen


def is_monotonic(values: np.ndarray) -> bool:
    if values.dtype.kind not in "iufmM":
        return False
    return bool(np.all(values[1:] > values[:-1]) or np.all(values[1:] < values[:-1]))


def tidy_axis(name: str, coordinate: xr.Variable, notes: list[str]) -> Axis:
    """The axis sorted, on its even grid if it has one, with dropped points put back."""
    points, attrs = _as_floats(name, coordinate, notes)
    source = np.arange(len(points))
    if not np.isfinite(points).all():
        raise InputError(
            f"Coordinate {name} has no value at position {np.isfinite(points).argmin() + 1}: "
            "fill it in, or remove that slice of the data."
        )
    if not np.all(points[1:] > points[:-1]):
        source = np.argsort(points, kind="stable")
        points = points[source]
        if len(repeated := points[1:][np.diff(points) == 0]):
            raise InputError(
                f"Coordinate {name} has duplicated values, such as {repeated[0]:.10g}: remove the "
                "repeats, or save it with more digits."
            )
        notes.append(f"Sorted {name} into ascending order.")
    axis = Axis(name, points, source, attrs)
    return axis if len(points) < 3 or is_even(points) else _on_lattice(axis, notes)


def _on_lattice(axis: Axis, notes: list[str]) -> Axis:
    name, points = axis.name, axis.points
    indices, line = find_lattice(points)
    count = int(indices[-1]) + 1
    if count > MAX_GROWTH * len(points):
        gap = np.diff(points).argmax()
        raise InputError(
            f"Coordinate {name} jumps from {points[gap]:.10g} to {points[gap + 1]:.10g}: correct "
            "it, or give the parts as separate files."
        )
    if line is None:
        grid = np.interp(np.arange(count), indices, points)
    elif not is_even(grid := line[0] + line[1] * np.arange(count)):
        notes.append(f"{name} counts from {line[0]:.15g}, as its steps are lost in so many digits.")
        grid = line[1] * np.arange(count)
    elif abs(grid[indices] - points).max() > 1e-9 * line[1]:
        notes.append(f"{name} looks rounded: took it to lie on steps of {line[1]:.6g}.")
    steps = np.diff(indices)
    thinned = np.mean(steps > 1) > THINNED_SHARE and steps.max() <= LONGEST_THINNED_STEP
    if thinned or line is None:
        notes.append(f"{name} is unevenly spaced.")
    if thinned:
        return replace(axis, points=grid[indices])
    if count > len(points):
        notes.append(f"{count - len(points)} of the {count} points of {name} are absent.")
    source = np.full(count, -1)
    source[indices] = axis.source
    return Axis(name, grid, source, axis.attrs)


def _as_floats(
    name: str, coordinate: xr.Variable, notes: list[str]
) -> tuple[np.ndarray, dict[str, Any]]:
    """The values as numbers, with dates and durations in seconds, and the attributes to keep."""
    values = coordinate.values
    attrs = {
        key: coordinate.attrs[key] for key in ("units", "long_name") if key in coordinate.attrs
    }
    unit, since, _ = str(attrs.get("units", "")).partition(" since ")
    if values.dtype.kind in "OSU":
        values = _from_objects(name, values)
    dated = bool(since) or values.dtype.kind == "M"
    if dated and not pd.isna(values).any():
        values = values - values.min()
    if values.dtype.kind in "mM":
        values = (values - np.zeros((), values.dtype)) / np.timedelta64(1, "s")
        attrs["units"] = "s"
    elif since or str(coordinate.attrs.get("dtype")).startswith("timedelta"):
        unit = unit.strip().lower()
        # Months and years have no fixed length, so they stay as they are.
        factor = _SECONDS_IN.get(unit) or _SECONDS_IN.get(unit.removesuffix("s"))
        values = values.astype(float) * (factor or 1)
        attrs["units"] = "s" if factor else unit
    if dated:
        measure = "seconds" if attrs["units"] == "s" else unit
        notes.append(f"{name} holds dates: it counts {measure} from the first.")
    return np.asarray(values.real, dtype=float), attrs


def _from_objects(name: str, values: np.ndarray) -> np.ndarray:
    if hasattr(values[0], "calendar"):  # a cftime date, of a calendar that NumPy lacks
        return np.datetime64(0, "s") + pd.to_timedelta(values - values.min()).to_numpy()
    # Imported here because most coordinates are not text.
    from pdesift.reading.cells import parse_cells

    parsed = parse_cells(pd.Series(values.astype(str), index=range(1, len(values) + 1)), name)
    if parsed is None:
        raise InputError(
            f"Coordinate {name} holds labels such as {str(values[0])!r}: replace them with "
            "positions or times."
        )
    return parsed
