"""Put columns of coordinates and values, in any row order, onto their grid."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import limits, naming
from pdesift.reading.axes.time_and_space import Variables, is_temporal
from pdesift.reading.notes import listed

# Rows must fill at least this share of the grid that their coordinates span.
MIN_FILL = 0.1
SAMPLE = 10_000
_COUNTERS = {"unnamed", "index", "idx", "id", "row", "frame", "step", "i", "j", "k"}


def from_columns(
    columns: Variables,
    var: Sequence[str] | None,
    dims: Sequence[str] | None,
    time: str | None,
    notes: list[str],
) -> xr.Dataset:
    """`dims`, if given, names the columns that hold coordinates; the others are variables."""
    fields = naming.choose(var, columns) if var else []
    levels = {
        name: _levels(column.values)
        for name, column in columns.items()
        if name not in fields and column.dtype.kind in "iufmM"
        if name in (time, *(dims or ())) or _may_be_axis(name, column)
    }
    if time is not None and time != "t" and time not in levels:
        raise InputError(f"There is no column {time!r}: choose `time` from {listed(levels)}.")
    named = dims and all(dim in levels for dim in dims)
    axes = list(dims) if dims and named else _find_axes(columns, levels, time)
    placed = np.logical_and.reduce([levels[axis][1] >= 0 for axis in axes])
    if not placed.all():
        notes.append(f"Left out {np.count_nonzero(~placed)} rows that lack a coordinate.")
    shape = tuple(len(levels[axis][0]) for axis in axes)
    if math.prod(shape) > min(placed.sum() / MIN_FILL, limits.MAX_WHOLE_VALUES):
        raise _not_a_grid(axes)
    cells = np.ravel_multi_index([levels[axis][1][placed] for axis in axes], shape)
    _check_unique(cells, shape, {axis: levels[axis][0] for axis in axes}, columns)

    variables = {}
    for name, column in columns.items():
        if name in axes or column.dtype.kind not in "biufc":
            continue
        if name not in fields and is_counter(name, column.values):
            notes.append(f"Left out the column {name}, which only counts.")
            continue
        grid = np.full(math.prod(shape), np.nan, dtype=np.result_type(column.dtype, np.float32))
        grid[cells] = column.values[placed]
        variables[name] = (axes, grid.reshape(shape), column.attrs)
    if not variables:
        raise InputError(
            f"The table has the coordinates {listed(axes)} but no column of values: add one."
        )
    return xr.Dataset(variables, {a: (a, levels[a][0], columns[a].attrs) for a in axes})


def _may_be_axis(name: str, column: xr.Variable) -> bool:
    """Spares a long column of measurements the hashing, which outgrows the processor's cache."""
    if (
        column.size < 4 * SAMPLE
        or naming.is_space(name)
        or naming.time_rank(name)
        or is_temporal(column)
    ):
        return True
    rows = np.random.default_rng(0).choice(column.size, SAMPLE, replace=False)
    repeats = SAMPLE - len(pd.unique(column.values[rows]))
    # A coordinate recurs many times, which gives several times this many repeats.
    return repeats >= int(SAMPLE**2 / column.size)


def _levels(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and each row's place among them, -1 if it has none."""
    if values.dtype.kind == "f" and np.isinf(values).any():
        values = np.where(np.isinf(values), np.nan, values)
    codes, distinct = pd.factorize(values, sort=True)
    if values.dtype.kind == "f" and len(distinct) > 1:
        # 0.30000000000000004 and 0.3 are one coordinate.
        fresh = np.r_[True, np.diff(distinct) > 1e-11 * np.ptp(distinct)]
        if not fresh.all():
            return distinct[fresh], np.r_[np.cumsum(fresh) - 1, -1][codes]
    return distinct, codes


def _find_axes(
    columns: Variables, levels: dict[str, tuple[np.ndarray, np.ndarray]], time: str | None
) -> list[str]:
    """Add columns, the likeliest first, for as long as they tell more rows apart on a grid."""
    rows = next(iter(columns.values())).size
    usable = [name for name, (distinct, _) in levels.items() if len(distinct)]

    def timeliness(name: str) -> tuple[bool, bool, int]:
        return name == time, is_temporal(columns[name]), naming.time_rank(name)

    clock = max(usable, key=timeliness, default=None)
    axes = [clock] if clock and any(timeliness(clock)) else []
    cells = levels[axes[0]][1] + 1 if axes else np.zeros(rows, dtype=int)
    size = told_apart = len(levels[axes[0]][0]) if axes else 1

    def likelihood(name: str) -> tuple[bool, bool, int]:
        known = naming.is_space(name) or naming.is_run(name)
        return not known, name.lower() not in naming.SPACE_LETTERS, len(levels[name][0])

    for name in sorted(set(usable) - set(axes), key=lambda name: (likelihood(name), name)):
        distinct, codes = levels[name]
        if told_apart > rows / 1.5 or size * len(distinct) > rows / MIN_FILL:
            continue
        finer = cells * (len(distinct) + 1) + codes + 1
        if (count := len(pd.unique(finer))) >= 1.5 * told_apart and len(distinct) < rows:
            axes, cells, size, told_apart = [*axes, name], finer, size * len(distinct), count
    scattered = [name for name in usable if name not in axes and naming.is_space(name)]
    if len(axes) < 2 and (not axes or any(len(levels[name][0]) > 1 for name in scattered)):
        raise _not_a_grid(axes + scattered or list(columns))
    return axes


def _not_a_grid(names: Sequence[str]) -> InputError:
    return InputError(
        f"The columns {listed(names)} do not form a grid: every position must recur at the "
        "different times. Interpolate scattered points onto a grid, or name the coordinate "
        "columns with `dims`."
    )


def _check_unique(
    cells: np.ndarray, shape: tuple[int, ...], axes: dict[str, np.ndarray], columns: Variables
) -> None:
    counts = np.bincount(cells)
    if counts.max() > 1:
        indices = np.unravel_index(counts.argmax(), shape)
        place = ", ".join(f"{a} = {axes[a][i]}" for a, i in zip(axes, indices, strict=True))
        raise InputError(
            f"The table has duplicated coordinates: {counts.max()} rows have {place}. Remove the "
            f"repeats, or say with `dims` which of {listed(columns)} are coordinates."
        )


def is_counter(name: str, values: np.ndarray) -> bool:
    """Whether a column only numbers the rows or the frames."""
    if values.dtype.kind == "c" or any(
        np.any(v[np.isfinite(v)] % 1) for v in (values[:SAMPLE], values)
    ):
        return False
    return bool(_COUNTERS.intersection(naming.words(name)[-1:])) or (
        len(values) > 2 and bool(np.all(np.diff(values.astype(float)) == 1))
    )
