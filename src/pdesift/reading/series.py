"""Read a single time series, such as one trajectory, from a file of any format."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.storage import PathLike
from pdesift.reading import limits, naming
from pdesift.reading.axes.coordinates import tidy_axis
from pdesift.reading.axes.stated import even_coordinate, stored_steps
from pdesift.reading.axes.time_and_space import is_monotonic, is_temporal
from pdesift.reading.fields.roles import is_numeric
from pdesift.reading.fields.values import is_flat, load, tidy_values
from pdesift.reading.formats import opening
from pdesift.reading.notes import as_attrs, listed
from pdesift.reading.tables.columns import is_counter, named_columns


def read_series(
    path: PathLike,
    *,
    var: str | Sequence[str] | None = None,
    time: str | None = None,
    spacing: Mapping[str, float] | None = None,
) -> xr.DataArray:
    """The series on an ascending time axis `t`, with NaN where a sample is missing.

    `var` and `time` name the values and the times. `spacing={"t": step}` stands in for times.
    """
    path = Path(path)
    form = opening.format_of(path)
    notes: list[str] = []
    with ExitStack() as stack:
        if opening.holds_tables(form):
            sheets = opening.open_tables(path, form, notes)
            table = max(sheets.values(), key=lambda table: len(table.body))
            arrays = named_columns(table, ["t"] if table.body.shape[1] > 1 else [], notes)
            if not table.header and "t" in arrays and not is_monotonic(arrays["t"].values):
                raise InputError(f"The first column of {path.name} is not time: add a header.")
            if not _find_clock(arrays, time):
                arrays = {
                    key: xr.Variable("row", table.with_gaps(column.values), column.attrs)
                    for key, column in arrays.items()
                    if is_numeric(column)
                }
        else:
            arrays = opening.open_arrays(path, form, stack)
        vectors = {
            key: v.squeeze() for key, v in arrays.items() if sum(n > 1 for n in v.shape) == 1
        }
        clock = _find_clock(vectors, time)
        name = _find_values(path, {k: v for k, v in vectors.items() if k != clock}, var)
        series = vectors[name]
        if series.size > limits.MAX_WHOLE_VALUES:
            raise InputError(
                f"{name} has {series.size:,} values, and the limit is "
                f"{limits.MAX_WHOLE_VALUES:,}: give a part of it."
            )
        step = (spacing or {}).get("t")
        if step is None and clock and vectors[clock].size == series.size:
            times = vectors[clock]
        elif step is not None or (step := stored_steps(arrays).get("t")) is not None:
            times = xr.Variable("t", even_coordinate("t", step, series.size))
        else:
            raise InputError(
                f"{name} has no times, and the coefficients depend on them: give the step with "
                '`spacing={"t": STEP}`, or name the times with `time`.'
            )
        axis = tidy_axis("t", times, notes)
        values = load(xr.Variable("t", series.values, series.attrs, series.encoding), [axis])
    name = "u" if naming.is_anonymous(name) else naming.leaf(name)
    values = tidy_values(name, values, notes)
    if is_flat(values):
        raise InputError(f"{name} is constant or all NaN: choose another series with `var`.")
    attrs = as_attrs([f"{path.name}: read the series {name} ({len(axis)} samples).", *notes])
    attrs |= {key: series.attrs[key] for key in ("units",) if key in series.attrs}
    return xr.DataArray(values, {"t": ("t", axis.points, axis.attrs)}, "t", name, attrs)


def _find_clock(vectors: Mapping[str, xr.Variable], time: str | None) -> str | None:
    if time in vectors:
        return time
    if time not in (None, "t"):
        raise InputError(f"There is no series {time!r}: choose `time` from {listed(vectors)}.")
    ranks = {
        key: (is_temporal(v), naming.time_rank(naming.leaf(key))) for key, v in vectors.items()
    }
    best = max(ranks, key=ranks.__getitem__, default=None)
    # A lone `T` is a temperature.
    return best if best and any(ranks[best]) and len(vectors) > 1 else None


def _find_values(
    path: Path, vectors: Mapping[str, xr.Variable], var: str | Sequence[str] | None
) -> str:
    numeric = {key: vector for key, vector in vectors.items() if is_numeric(vector)}
    if not numeric:
        raise InputError(f"{path.name} holds no series: give a single column or vector of numbers.")
    longest = max(vector.size for vector in numeric.values())
    found = [key for key, vector in numeric.items() if vector.size == longest]
    if var:
        found = naming.choose(var, numeric)
    elif len(found) > 1:
        found = [key for key in found if not is_counter(key, numeric[key].values)] or found
    if len(found) > 1:
        raise InputError(f"There are several series: choose one of {listed(found)} with `var`.")
    return found[0]
