"""The options for reading data, which every function that takes data shares."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading.notes import listed, spacing_option

Errors = float | str | Sequence[float] | np.ndarray | xr.DataArray | Mapping[Any, float]
Points = Sequence[Any] | np.ndarray | Mapping[str, float] | str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """How to read data, and which part of it. `docs/files.md` has examples.

    An axis is addressed as `t`, `x`, `y` or `z`, or by its own name.

    - `var`: the variables to use.
    - `dims`: the names of an array's axes, or of a table's coordinate columns.
    - `time`: the axis that is time.
    - `fields`: for each file, the name of the one field in it.
    - `spacing`: the step of an axis.
    - `coords`: an axis's points: a list, a mapping from sensor to position, or a file of either.
    - `origin`: the number or the date at which an axis starts.
    - `select`: the part of an axis to use: `(first, last)`, `"first..last"` or one value.
    - `missing`: values that are no data: a number, `"<0"`, or a variable's test as in `"flag>1"`.
    - `average`: the number of neighbouring points of an axis to average into one.
    - `errors`: the standard deviations of the measurements: a number, one per sensor, a mapping
      from place to number, a DataArray, or the name of a variable; or one of these for each field.
    - `scalars`: by name, a number that describes a whole run, such as a viscosity: one per run.
    - `geometry`: `"flat"`, `"cylindrical"`, `"spherical"`, or `"globe"` for latitude and longitude.
    - `radius`: that of the globe; by default the Earth's, in metres.
    """

    var: str | Sequence[str] | None
    dims: str | Sequence[str] | None
    time: str | None
    fields: str | Sequence[str] | None
    spacing: Mapping[str, float] | None
    coords: Mapping[str, Points] | None
    origin: Mapping[str, float | str | date] | None
    select: Mapping[str, Any] | None
    missing: float | str | Sequence[float | str] | None
    average: Mapping[str, int] | None
    errors: Errors | Mapping[str, Errors] | None
    scalars: Mapping[str, float | Sequence[float]] | None
    geometry: str | None
    radius: float | None


# The options that bear on the equation, and not on the values.
PHYSICS = ("scalars", "geometry", "radius")


def check_names(options: ReadOptions) -> None:
    """Python does not check keywords that arrive as `**options`."""
    if unknown := sorted(options.keys() - ReadOptions.__annotations__.keys()):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")


def variable_names(options: ReadOptions) -> list[str]:
    var = options.get("var")
    return [var] if isinstance(var, str) else list(var or ())


def axis_names(options: ReadOptions) -> list[str]:
    names = _comma_list(options.get("dims"))
    if not all(names) or len(set(names)) < len(names):
        raise InputError('`dims` needs a different name for each axis, such as `dims="x,t"`.')
    return names


def field_names(options: ReadOptions) -> list[str]:
    return _comma_list(options.get("fields"))


def _comma_list(names: str | Sequence[str] | None) -> list[str]:
    return (
        [n.strip() for n in (names.split(",") if isinstance(names, str) else names)]
        if names
        else []
    )


def by_axis(option: str, options: ReadOptions, keys: Mapping[str, str]) -> dict[str, Any]:
    """An option's entries by their axes' own names. `keys` has each axis's letter."""
    entries = options.get(option) or {}
    if not isinstance(entries, Mapping):
        raise InputError(f"`{option}` needs an axis for each value, such as t or x.")
    axes = {axis: axis for axis in keys} | {key: axis for axis, key in keys.items()}
    for key in entries:
        if key not in axes:
            named = spacing_option([key]) if option == "spacing" else f"`{option}` named {key!r}"
            choices = listed(a if a == k else f"{k} for {a}" for a, k in keys.items())
            raise InputError(f"There is no axis for {named}: use {choices}.")
    found = {axes[key]: value for key, value in entries.items()}
    if len(found) < len(entries):
        raise InputError(f"`{option}` names one axis twice: leave one of {listed(entries)} out.")
    return found


def changes_values(options: ReadOptions) -> bool:
    """Whether an option is given that acts on tidy runs."""
    return any(options.get(name) is not None for name in ("missing", "average", "errors", *PHYSICS))


def placed_axes(options: ReadOptions) -> set[str]:
    """The axes whose points the user states."""
    return {*(options.get("spacing") or ()), *(options.get("coords") or ())}


def errors_by_field(options: ReadOptions) -> dict[str, Any]:
    """The stated errors by the name of their field, which is empty if they hold for all."""
    errors = options.get("errors")
    if isinstance(errors, Mapping) and errors and all(map(_is_name, errors)):
        return dict(errors)
    return {} if errors is None else {"": errors}


def error_names(options: ReadOptions) -> list[str]:
    """The variables that hold errors."""
    return [errors for errors in errors_by_field(options).values() if isinstance(errors, str)]


def _is_name(key: object) -> bool:
    # JSON has only text for keys, so "0.5" is a place.
    return isinstance(key, str) and key[:1] not in "+-.0123456789"
