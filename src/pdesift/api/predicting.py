"""Predict with a result's equations: from the user's start and times to a Dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.api.checking import fitted_field
from pdesift.api.inputs import Source, opened
from pdesift.api.matching import matched, needed_scalars
from pdesift.core.dates import as_dates, first_date
from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.runs import is_scattered, scalars
from pdesift.dynamics.boundaries import Boundary, in_geometry, parse_boundary
from pdesift.dynamics.prediction.from_start import predict
from pdesift.reading.limits import MAX_WHOLE_VALUES
from pdesift.reading.notes import as_attrs
from pdesift.reading.options import ReadOptions
from pdesift.reading.starts import read_frame, whole_run
from pdesift.report.notation import TEXT
from pdesift.sift.sampling import is_sparse
from pdesift.stages import denoise

# Times that differ by less than this share of the largest one are the same.
ROUNDING = 1e-7


# Equations overflow where they blow up, and that is an outcome.
@np.errstate(all="ignore")
def prediction(
    result: Result,
    start_date: str | None,
    start: Source | Sequence[Source],
    t: Any,
    boundary: Boundary,
    frames: int,
    reading: ReadOptions,
) -> xr.Dataset:
    """See `Discovery.predict`."""
    time, *space = result.dims
    ends = parse_boundary(boundary, space)
    run = _start(result, start_date, start, reading)
    times, labels, begin = _times(t, frames, run[time])
    if len(times) * np.prod([run.sizes[dim] for dim in space]) > MAX_WHOLE_VALUES:
        raise InputError(f"{len(times):,} frames of this size are too many: ask for fewer times.")
    run = run.assign_coords({time: np.nan_to_num(run[time].values, nan=begin)})
    fields, notes = predict(result.equations, run, times, in_geometry(ends, run))
    if result.status == "no_equation":
        notes.insert(0, "The equation is a best attempt, which its own data does not support.")
    described = {
        "equations": "; ".join(map(TEXT.equation, result.equations)),
        "boundary": "; ".join(f"{dim}: {low}, {high}" for dim, (low, high) in ends.items()),
    }
    return xr.Dataset(
        {name: (result.dims, values, run[name].attrs) for name, values in fields.items()},
        {time: labels} | {name: run[name] for name in (*space, *scalars(run))},
        described | as_attrs(notes),
    )


def _start(
    result: Result, start_date: str | None, start: Source | Sequence[Source], reading: ReadOptions
) -> xr.Dataset:
    """One frame, or a whole run with its outliers and gaps repaired."""
    if (frame := read_frame(start, reading, needed_scalars(result))) is not None:
        return matched(result, start_date, frame)
    data, *others = opened(start, reading)
    if others:
        raise InputError(f"These are {len(others) + 1} separate runs: predict from one at a time.")
    run = matched(result, start_date, whole_run(data, reading, needed_scalars(result)))
    if is_scattered(run):
        return fitted_field(denoise(run, "repair"), result.equations)
    return run if is_sparse(run) else denoise(run, "repair")


def _times(t: Any, frames: int, recorded: xr.DataArray) -> tuple[np.ndarray, xr.Variable, float]:
    """The times as numbers, their coordinate as the user should see it, and the start's time."""
    begin, first = float(recorded[0]), first_date(recorded.attrs)
    if t is None and recorded.size == 1:
        raise InputError("The start is a single frame: say how far to predict with `t`.")
    given = _parsed(recorded.values if t is None else t)
    if given.dtype.kind == "M":
        if first is None and not (np.isnan(begin) and given.ndim):
            raise InputError("The start has no date: give `t` as numbers, or give it an `origin`.")
        times = (given - (given[0] if first is None else first)) / np.timedelta64(1, "s")
    else:
        times = given / np.timedelta64(1, "s") if given.dtype.kind == "m" else given.astype(float)
    if np.isnan(begin):
        begin = float(times[0]) if times.size > 1 else 0.0
    if not given.ndim:
        if frames not in range(2, MAX_WHOLE_VALUES):
            raise InputError("`frames` must be a whole number, and at least 2.")
        times = np.linspace(begin, times, int(frames))
    slack = ROUNDING * np.abs(times).max()
    if not (np.isfinite(times).all() and (np.diff(times) > 0).all() and times[0] >= begin - slack):
        raise InputError(
            f"`t` must ascend from the start, which is at {recorded.name} = {begin:.6g}: a "
            "prediction only runs forward."
        )
    times = np.where(times <= begin + slack, begin, times)
    units = {key: value for key, value in recorded.attrs.items() if key == "units"}
    if t is not None and given.ndim:
        return (
            times,
            xr.Variable(recorded.name, given, units if given.dtype.kind in "iuf" else {}),
            begin,
        )
    if first is None:
        return times, xr.Variable(recorded.name, times, units), begin
    return times, xr.Variable(recorded.name, as_dates(times, first)), begin


def _parsed(t: Any) -> np.ndarray:
    """Numbers, durations, or dates in UTC."""
    given = np.asarray(t)
    try:
        if given.dtype.kind in "OU":
            flat = given.ravel().tolist()
            if pd.api.types.infer_dtype(flat) == "timedelta":
                parsed = pd.to_timedelta(flat)
            elif (parsed := pd.to_numeric(pd.Index(map(str, flat)), errors="coerce")).hasnans:
                parsed = pd.to_datetime(flat, utc=True, format="ISO8601").tz_convert(None)
            given = parsed.to_numpy().reshape(given.shape)
        if given.dtype.kind in "iufmM" and given.ndim < 2 and given.size:
            return given
    except (ValueError, TypeError):
        pass
    raise InputError("Cannot read `t`: give numbers, or dates such as 2024-01-31T12:00.")
