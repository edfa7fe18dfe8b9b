"""The dates behind a time axis, which counts seconds from its attribute `start_date`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr


def first_date(attrs: Mapping[Any, Any]) -> np.datetime64 | None:
    """The date at which the axis is zero. None if it has none that NumPy's calendar can count."""
    if "start_date" not in attrs or attrs.get("units") != "s" or "other_calendar" in attrs:
        return None
    return pd.Timestamp(attrs["start_date"]).to_datetime64().astype("datetime64[us]")


def as_dates(seconds: Any, first: np.datetime64) -> Any:
    return first + np.rint(np.multiply(seconds, 1e6)).astype("timedelta64[us]")


def value_text(value: float, axis: xr.DataArray, digits: int = 4) -> str:
    """A point of an axis for a sentence: a date, or a number with its units."""
    if (first := first_date(axis.attrs)) is None:
        return f"{value:.{digits}g} {axis.attrs.get('units', '')}".rstrip()
    span = np.ptp(axis.values)
    unit: Any = "m" if span > 7200 or not span else "s" if span > 100 else "ms"
    half = np.timedelta64(1, unit).astype("timedelta64[us]") // 2
    return str(np.datetime_as_string(as_dates(value, first) + half, unit)).replace("T", " ")


def span_text(low: float, high: float, axis: xr.DataArray, digits: int = 4) -> str:
    """Such as `0 to 2.5 m`."""
    dated = first_date(axis.attrs) is not None
    start = value_text(low, axis, digits) if dated else f"{low:.{digits}g}"
    return f"{start} to {value_text(high, axis, digits)}"
