"""The Python API for one trajectory: `discover_density`."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from pdesift.api.discovery import Discovery
from pdesift.api.inputs import origin_of
from pdesift.core.errors import InputError
from pdesift.core.runs import is_even, spacing
from pdesift.core.settings import check_numbers
from pdesift.core.storage import PathLike
from pdesift.density.fitting import fit_density
from pdesift.pipeline import Settings
from pdesift.reading.axes.coordinates import tidy_axis
from pdesift.reading.fields.values import load
from pdesift.reading.notes import as_attrs, notes_of
from pdesift.reading.series import read_series


def discover_density(
    series: ArrayLike | xr.DataArray | pd.Series | PathLike,
    method: str = "sift",
    *,
    dt: float | None = None,
    var: str | Sequence[str] | None = None,
    time: str | None = None,
    check: bool = False,
    lags: Sequence[int] | None = None,
    bins: int = 200,
    order: int = 4,
    degree: int = 0,
    settings: Settings | None = None,
) -> Discovery:
    """Find the equation of u(t, x), the density of a trajectory's displacement x after a time t.

    - `series`: the positions at evenly spaced times, with NaN where one is missing: an array, a
      pandas Series or DataArray that has its times, or a file's path.
    - `dt`: the time step, for positions that come without times.
    - `var`, `time`: in a file, the names of the positions and of the times.
    - `check`: also integrate the equation and judge its prediction.
    - `lags`, `bins`: the first and the last lag, in steps, and the number of bins of a histogram.
    - `order`, `degree`: the terms are the derivatives of u up to `order`, times its powers up to
      `degree`.
    - `settings`: options by stage, as for `discover`.

    The density is the result's `runs[0]`. Raises `InputError` for data or options that it refuses.
    """
    check_numbers(dt=dt)
    histograms: dict[str, Any] = {"lags": lags, "bins": bins, "order": order, "degree": degree}
    arguments = {"method": method, "dt": dt, "var": var, "time": time, "settings": settings}
    source = series if isinstance(series, str | os.PathLike | pd.Series) else np.empty(0)
    origin = origin_of("pdesift.discover_density", source, arguments | histograms)
    if isinstance(series, str | os.PathLike):
        series = read_series(series, var=var, time=time, spacing={"t": dt} if dt else None)
    trajectory = _trajectory(series, dt)
    times = trajectory.t.values
    result, density = fit_density(
        trajectory.values, spacing(times), method, settings=settings, **histograms
    )
    density.t.attrs |= _units(trajectory.t)
    density.x.attrs |= _units(trajectory)
    lags = np.rint(density.t.values[[0, -1]] / spacing(times))
    meaning = (
        f"u is the density of the displacement x after a time t, from {len(density.x)} bins at "
        f"lags of {lags[0]:.0f} to {lags[1]:.0f} steps."
    )
    density.attrs = as_attrs([*notes_of(trajectory), meaning])
    discovery = Discovery.of(result, [density], [density], origin)
    if check:
        discovery.check()
    return discovery


def _trajectory(series: Any, dt: float | None) -> xr.DataArray:
    """Real positions on an even time axis `t`."""
    # A Series that was given no index counts its rows, and a count is no time.
    timed = isinstance(series, pd.Series) and not isinstance(series.index, pd.RangeIndex)
    if not isinstance(series, xr.DataArray):
        series = xr.DataArray(series if timed else np.ma.filled(_numbers(series), np.nan))
    series = series.squeeze()
    if series.ndim != 1 or series.dtype.kind not in "iuf":
        raise InputError("A trajectory is one list of real numbers: give one coordinate of it.")
    (dim,) = series.dims
    if dt is None and dim not in series.coords:
        raise InputError("The series has no times, and the coefficients depend on them: give `dt`.")
    times = xr.Variable("t", dt * np.arange(series.size)) if dt else series[dim].variable
    notes = notes_of(series)
    axis = tidy_axis("t", times, notes)
    if len(axis) < 2 or not is_even(axis.points):
        raise InputError(
            "The series needs evenly spaced times: give an even stretch of it, with NaN for gaps."
        )
    positions = load(xr.Variable("t", series.values, series.attrs), [axis])
    return xr.DataArray(
        np.where(np.isfinite(positions), positions, np.nan),
        {"t": ("t", axis.points, axis.attrs)},
        "t",
        attrs=_units(series) | as_attrs(notes),
    )


def _numbers(series: Any) -> np.ndarray:
    values = np.asanyarray(series)
    return values.astype(float) if values.dtype.kind in "iu" else values


def _units(array: xr.DataArray) -> dict[str, Any]:
    return {key: value for key, value in array.attrs.items() if key == "units"}
