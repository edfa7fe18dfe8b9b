"""The options for reading data, which every function that takes data shares."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError

Errors = float | str | Sequence[float] | np.ndarray | xr.DataArray | Mapping[Any, float]


class ReadOptions(TypedDict, total=False):
    """Each is needed only where the data does not say. `docs/files.md` has examples.

    - `var`: the variables to use.
    - `dims`: the names of an array's axes, or of a table's coordinate columns.
    - `time`: the axis that is time.
    - `spacing`: the step of `t`, `x`, `y`, `z`, or of an axis by its own name.
    - `errors`: the standard deviations of the measurements: a number, one per sensor, a mapping
      from place to number, a DataArray, or the name of a variable; or one of these for each field.
    """

    var: str | Sequence[str] | None
    dims: str | Sequence[str] | None
    time: str | None
    spacing: Mapping[str, float] | None
    errors: Errors | Mapping[str, Errors] | None


def check_names(options: ReadOptions) -> None:
    """Python does not check keywords that arrive as `**options`."""
    if unknown := sorted(options.keys() - ReadOptions.__annotations__.keys()):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")


def variable_names(options: ReadOptions) -> list[str]:
    var = options.get("var")
    return [var] if isinstance(var, str) else list(var or ())


def axis_names(options: ReadOptions) -> list[str]:
    if not (dims := options.get("dims")):
        return []
    names = [name.strip() for name in (dims.split(",") if isinstance(dims, str) else dims)]
    if not all(names) or len(set(names)) < len(names):
        raise InputError('`dims` needs a different name for each axis, such as `dims="x,t"`.')
    return names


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
