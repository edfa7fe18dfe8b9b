"""Select a range or one value of an axis, by number, date or label."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading.axes.coordinates import as_floats
from pdesift.reading.notes import listed

# A bound takes in points within this share of the axis's length, so that 0.3 meets 3 * 0.1.
TOLERANCE = 1e-7


def selected(data: xr.Dataset, choices: Mapping[str, Any], notes: list[str]) -> xr.Dataset:
    """The part that `select` asks for. Data that is on disk stays there."""
    for axis, choice in choices.items():
        coordinate = data[axis].variable
        bounds = _bounds(choice)
        labels = _labels(coordinate)
        if labels is not None and str(choice) in labels:
            inside = labels == str(choice)
        else:
            inside = _within(axis, coordinate, *bounds)
        if not len(kept := np.flatnonzero(inside)):
            shown = pd.unique(coordinate.values if labels is None else labels)
            span = listed(shown) if labels is not None else f"{shown.min()} to {shown.max()}"
            units = coordinate.attrs.get("units", "")
            raise InputError(
                f"`select` leaves nothing of {axis}, which holds {f'{span} {units}'.strip()}: "
                "choose within that."
            )
        together = kept[-1] - kept[0] + 1 == len(kept)
        data = data.isel({coordinate.dims[0]: slice(kept[0], kept[-1] + 1) if together else kept})
        notes.append(f"Selected {len(kept)} of the {len(inside)} points along {axis}.")
    return data


def as_number(value: Any) -> float | None:
    try:
        return None if isinstance(value, np.datetime64) else float(value)
    except (TypeError, ValueError):
        return None


def as_dates(value: Any, option: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The first and last instant, in UTC, that a date means: `2024-06` is the whole month."""
    try:
        if not re.match(r"\d{4}-\d\d", text := str(value)):
            raise ValueError
        first = pd.Timestamp(text)
        if first.tzinfo:
            return first.tz_convert(None), first.tz_convert(None)
        return first, pd.Period(text).end_time.floor("us") if len(text) <= 10 else first
    except ValueError:
        raise InputError(
            f"Cannot read {str(value)!r} in `{option}`: give a number, or a date as 2024-01-31 or "
            "2024-01-31T12:00."
        ) from None


def _bounds(choice: Any) -> tuple[Any, Any]:
    if isinstance(choice, str) and ".." in choice:
        choice = [part.strip() or None for part in choice.split("..")]
    if isinstance(choice, slice) and choice.step is None:
        return choice.start, choice.stop
    if not isinstance(choice, list | tuple):
        return choice, choice
    if len(choice) != 2:
        raise InputError("`select` takes a first and a last value for each axis, or one value.")
    return choice[0], choice[1]


def _labels(coordinate: xr.Variable) -> np.ndarray | None:
    if "labels" in coordinate.attrs:
        return np.array(coordinate.attrs["labels"])[coordinate.values.astype(int)]
    is_text = isinstance(coordinate.values[0], str | bytes)
    return coordinate.values.astype(str) if is_text else None


def _within(axis: str, coordinate: xr.Variable, low: Any, high: Any) -> np.ndarray:
    """Numbers are in the units of the tidy axis: seconds from the first, where it holds dates."""
    if "labels" in coordinate.attrs:
        return np.zeros(coordinate.size, bool)
    points, attrs = as_floats(axis, coordinate, [])
    ends = []
    for side, bound in enumerate((low, high)):
        if bound is None:
            ends.append((-np.inf, np.inf)[side])
        elif (number := as_number(bound)) is not None:
            ends.append(number)
        elif re.fullmatch(r"\d+:\d\d(:[\d.]+)?", str(bound)) and coordinate.dtype.kind == "m":
            parts = map(float, str(bound).split(":"))
            ends.append(sum(p * s for p, s in zip(parts, (3600, 60, 1), strict=False)))
        else:
            date = as_dates(bound, "select")[side]
            ends.append(_seconds_to(date, axis, coordinate, attrs))
    by_date = any(bound is not None and as_number(bound) is None for bound in (low, high))
    slack = (
        0 if by_date else TOLERANCE * np.nanmax(abs(points) if points.size == 1 else np.ptp(points))
    )
    if coordinate.dtype == np.float32:
        slack = max(slack, np.spacing(abs(coordinate.values).max()))
    return (points >= min(ends) - slack) & (points <= max(ends) + slack)


def _seconds_to(
    date: pd.Timestamp, axis: str, coordinate: xr.Variable, attrs: Mapping[str, Any]
) -> float:
    if "start_date" not in attrs:
        raise InputError(
            f"Axis {axis} holds no dates: `select` it by numbers, or give its `origin`."
        )
    calendar = getattr(coordinate.values[0], "calendar", coordinate.attrs.get("calendar"))
    if calendar is None:
        return (date - pd.Timestamp(attrs["start_date"])).total_seconds()
    import cftime

    # Days are counted on from the first of the month, which every calendar has.
    month = cftime.datetime(date.year, date.month, 1, calendar=calendar)
    start = cftime.date2num(month, f"seconds since {attrs['start_date']}", calendar)
    into = (date - date.replace(day=1).normalize()).total_seconds()
    return float(start + min(into, month.daysinmonth * 86400 - 1e-6))
