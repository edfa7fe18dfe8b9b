"""Turn each stored coordinate into ascending floats."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even
from pdesift.reading.axes.lattice import find_lattice
from pdesift.reading.formats.cf import unpacked
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.tables.cells import parse_cells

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
# By its name, and by CF's spellings of its units.
_ON_THE_GLOBE = {
    "latitude": (("lat", "latitude"), re.compile("degrees?_?(north|n)")),
    "longitude": (("lon", "longitude"), re.compile("degrees?_?(east|e)")),
}
_KEPT_ATTRS = ("units", "long_name", "start_date", "other_calendar", "geometry", "radius")


@dataclass(frozen=True)
class Axis:
    """A tidy coordinate. `source` is each point's index in the stored data, -1 if it is absent."""

    name: str
    points: np.ndarray
    source: np.ndarray
    attrs: dict[str, Any]

    def __len__(self) -> int:
        return len(self.points)

    def part(self, window: slice | np.ndarray) -> "Axis":
        return replace(self, points=self.points[window], source=self.source[window])


def tidy_axis(name: str, coordinate: xr.Variable, notes: list[str]) -> Axis:
    """The axis sorted, on its even grid if it has one, with dropped points put back."""
    points, attrs = as_floats(name, coordinate, notes)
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
                "repeats, or save it with more digits. If they are replicates, give a long table."
            )
        notes.append(f"Sorted {name} into ascending order.")
    axis = Axis(name, points, source, attrs)
    return axis if len(points) < LONG_AXIS or is_even(points) else _on_lattice(axis, notes)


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


def as_floats(
    name: str, coordinate: xr.Variable, notes: list[str]
) -> tuple[np.ndarray, dict[str, Any]]:
    """The values as numbers, with dates and durations in seconds, and the attributes to keep."""
    values = unpacked(coordinate).values
    attrs = {key: coordinate.attrs[key] for key in _KEPT_ATTRS if key in coordinate.attrs}
    unit, since, _ = str(attrs.get("units", "")).partition(" since ")
    if values.dtype.kind in "OSU":
        values = _from_objects(name, values)
    dated = bool(since) or values.dtype.kind == "M"
    if dated and not pd.isna(values).any():
        attrs |= _start_date(coordinate, values.min())
        values = values - values.min()
    if values.dtype.kind in "mM":
        values = (values - np.zeros((), values.dtype)) / np.timedelta64(1, "s")
        attrs["units"] = "s"
    elif since or str(coordinate.attrs.get("dtype")).startswith("timedelta"):
        factor = seconds_in(unit)
        values = values.astype(float) * (factor or 1)
        attrs["units"] = "s" if factor else unit
        if not dated and factor not in (None, 1):
            notes.append(f"{name} holds durations in {unit}: it counts seconds.")
    if dated:
        measure = "seconds" if attrs["units"] == "s" else unit
        notes.append(f"{name} holds dates: it counts {measure} from the first.")
    points = np.asarray(values.real, dtype=float)
    if globe_role(name, attrs) == "longitude" and 180 < np.ptp(points) < 360:
        distinct = np.unique(points)
        gaps, seam = np.diff(distinct), 360 - np.ptp(points)
        # Around the whole globe, a gap of a few steps is only some missing columns.
        if gaps.max() > min(180, max(2 * seam, LONGEST_THINNED_STEP * np.median(gaps))):
            notes.append(f"{name} wraps around: took 360 degrees off its western part.")
            points = np.where(points > distinct[gaps.argmax()], points - 360, points)
    return points, attrs


def globe_role(name: str, attrs: Mapping[str, Any]) -> str | None:
    """`latitude` or `longitude`, if the units or else the name say so."""
    units = str(attrs.get("units")).strip().lower()
    by_units = [role for role, (_, own) in _ON_THE_GLOBE.items() if own.fullmatch(units)]
    by_name = [role for role, (names, _) in _ON_THE_GLOBE.items() if name.lower() in names]
    return next(iter(by_units + by_name), None)


def seconds_in(unit: str) -> float | None:
    """None for a unit of no fixed length, such as a month, and for one that is no time."""
    unit = unit.strip().lower()
    return _SECONDS_IN.get(unit) or _SECONDS_IN.get(unit.removesuffix("s") if len(unit) > 2 else "")


def _start_date(coordinate: xr.Variable, first: Any) -> dict[str, str]:
    """The date from which the axis counts, where its calendar and units allow one."""
    if coordinate.dtype.kind in "iuf":
        import cftime

        calendar = coordinate.attrs.get("calendar", "standard")
        try:
            first = cftime.num2date(first, coordinate.attrs["units"], calendar)
        except (ValueError, OverflowError):
            return {}
    elif hasattr(coordinate.values[0], "calendar"):
        first = coordinate.values.min()
    if isinstance(first, np.datetime64):
        return {"start_date": pd.Timestamp(first).isoformat()}
    usual = first.calendar in ("standard", "gregorian", "proleptic_gregorian")
    return {"start_date": first.isoformat()} | ({} if usual else {"other_calendar": first.calendar})


def _from_objects(name: str, values: np.ndarray) -> np.ndarray:
    if hasattr(values[0], "calendar"):  # a cftime date, of a calendar that NumPy lacks
        return np.datetime64(0, "s") + pd.to_timedelta(values - values.min()).to_numpy()
    parsed = parse_cells(pd.Series(values.astype(str), index=range(1, len(values) + 1)), name)
    if parsed is None:
        raise InputError(
            f"Coordinate {name} holds labels such as {str(values[0])!r}: replace them with "
            "positions or times."
        )
    return parsed
