"""Make one column of times from the ways in which tables write them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.notes import listed

# The years 1970 to 2064, as spreadsheets count them.
_SERIAL_DAYS = (25_569, 60_000)
_PARTS = {
    "year": "year|yr|yyyy",
    "month": "month|mon|mo",
    "day": "day|dy|dd",
    "day of year": "doy|yday|day_?of_?year|julian_?day",
    "hour": "hour|hr|hh|hhmm|hour_?of_?day",
    "minute": "minute|min",
    "second": "second|sec|ss",
}
# For each part of a time of day, its length in seconds and its greatest value.
_CLOCK_PARTS = {"hour": (3600, 24), "minute": (60, 60), "second": (1, 61)}
_DAY = pd.Timedelta(days=1)

Columns = dict[str, xr.Variable]


def numeric_dates(name: str, values: np.ndarray, notes: list[str]) -> np.ndarray:
    """Dates written as 20240131, or as a spreadsheet's count of days, if the name says `date`."""
    if values.dtype.kind not in "if" or not naming.time_rank(name):
        return values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    named = "date" in naming.words(name)
    if named and low > 1e7 and values.dtype.kind == "i":
        dates = pd.to_datetime(values.astype(str), format="%Y%m%d", errors="coerce")
        return values if dates.hasnans else dates.to_numpy()
    if _SERIAL_DAYS[0] < low <= high < _SERIAL_DAYS[1]:
        if named:
            return pd.to_datetime(values, unit="D", origin="1899-12-30").round("ms").to_numpy()
        notes.append(f"If {name} holds a spreadsheet's dates, the coefficients are per day.")
    return values


def with_whole_times(columns: Columns, axes: Collection[str], notes: list[str]) -> Columns:
    """With a date and a time of day, in however many columns, joined into one.

    Columns that the user names as `axes` stay apart, except for the date and the clock.
    """
    parts = {
        part: name
        for part, pattern in _PARTS.items()
        for name, column in columns.items()
        if re.fullmatch(pattern, name.lower()) and column.dtype.kind in "iuf" and name not in axes
    }
    kinds = {column.dtype.kind: name for name, column in columns.items()}
    used, times = _days(columns, parts, kinds.get("M"))
    if times is None:
        if clock := kinds.get("m"):
            return columns | {clock: _past_midnight(clock, columns, axes, notes)}
        return columns
    if "m" in kinds and times.dtype.kind == "M":
        used, times = [*used, kinds["m"]], times + columns[kinds["m"]].values
    else:
        for part, (length, greatest) in _CLOCK_PARTS.items():
            if (
                part not in parts
                or (seconds := _seconds(columns[parts[part]].values, length, greatest)) is None
            ):
                break
            used, times = (
                [*used, parts[part]],
                times + pd.to_timedelta(seconds, unit="s").to_numpy(),
            )
    if len(used) == 1:
        return columns
    named = [name for name in used if name in axes or name == kinds.get("m")]
    name = named[0] if named else "time" if "time" not in columns else used[0]
    notes.append(f"Joined the columns {listed(used)} into {name}.")
    rest = {key: column for key, column in columns.items() if key not in used}
    return {name: xr.Variable("row", times)} | rest


def _days(
    columns: Columns, parts: dict[str, str], date: str | None
) -> tuple[list[str], np.ndarray | None]:
    """The columns that give each row's day, and those days."""
    if date:
        dates = columns[date].values
        whole = np.all((dates == dates.astype("datetime64[D]")) | np.isnat(dates))
        return [date], dates if whole else None
    numbers = {part: columns[name].values for part, name in parts.items()}
    if "year" in parts and {"month", "day of year"} & parts.keys():
        used: list[str] = (
            [p for p in ("year", "month", "day") if p in parts] if "month" in parts else ["year"]
        )
        try:
            dates = pd.to_datetime(
                pd.DataFrame({"month": 1, "day": 1} | {p: numbers[p] for p in used})
            )
        except ValueError:
            raise InputError(
                f"The columns {listed(parts[p] for p in used)} do not give dates: correct them."
            ) from None
        if "month" not in parts:
            used.append("day of year")
            dates += pd.to_timedelta(numbers["day of year"] - 1, unit="D")
        return [parts[part] for part in used], dates.to_numpy()
    for part in ("day", "day of year"):
        if part in parts and not np.any(numbers[part] % 1 > 0):
            return [parts[part]], pd.to_timedelta(numbers[part], unit="D").to_numpy()
    return [], None


def _seconds(values: np.ndarray, length: int, greatest: int) -> np.ndarray | None:
    """None if the values run past the end of a day, an hour or a minute."""
    if np.nanmax(values) <= greatest:
        return values * float(length)
    # Loggers write half past one as 130.
    if length == 3600 and np.nanmax(values) <= 2400 and not np.any(values % 100 >= 60):
        return values // 100 * 3600.0 + values % 100 * 60 if np.nanmax(values) >= 100 else None
    return None


def _past_midnight(
    clock: str, columns: Columns, axes: Collection[str], notes: list[str]
) -> xr.Variable:
    """Times of day without a date, counted on where the next row lies just after midnight."""
    times = pd.Series(columns[clock].values)
    if times.max() >= _DAY:
        return columns[clock]
    # Where the rows go place by place, the clock starts anew at each.
    keys = [
        column.values
        for name, column in columns.items()
        if name != clock
        if name in axes or naming.is_space(name) or naming.is_sensor(name) or naming.is_run(name)
        if np.mean(column.values[1:] != column.values[:-1]) < 0.5
    ] or [np.zeros(len(times))]
    steps = times.groupby(keys).diff()
    backwards = steps < pd.Timedelta(0)
    longest = steps.max()
    if (
        not backwards.any()
        or not (steps[backwards] + _DAY <= 2 * longest).all()
        or longest > _DAY / 4
    ):
        return columns[clock]
    notes.append(f"{clock} passes midnight: counted on into the next day.")
    return xr.Variable("row", (times + backwards.groupby(keys).cumsum() * _DAY).to_numpy())
