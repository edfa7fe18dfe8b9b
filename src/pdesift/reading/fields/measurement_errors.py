"""Turn the errors that a user states into a variable beside each field."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.time_and_space import Variables
from pdesift.reading.fields.roles import Member, is_error, is_numeric
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, errors_by_field

# A stated place matches a stored one within this share of the largest, as float32 has 7 digits.
SAME_PLACE = 1e-6


def error_members(
    members: Mapping[str, Member], variables: Variables, axes: Sequence[str], options: ReadOptions
) -> dict[str, Member]:
    """`<field>_error` for each field whose errors are stated, or are among `variables` already."""
    measured = [name for name, member in members.items() if member.role != "input"]
    stated = errors_by_field(options)
    if unknown := [name for name in stated if name and name not in measured]:
        raise InputError(f"`errors` names {unknown[0]!r}: choose from {listed(measured)}.")
    found = {}
    for name in measured:
        field, own = members[name].variable, variables.get(f"{name}_error")
        key = name if name in stated or members[name].role == "rate" else ""
        if key in stated:
            carried = variables.get(_column_name(key))
            own = _resolved(stated[key], field, variables, axes) if carried is None else carried
        elif own is None or not is_error(own):
            continue
        if not (is_numeric(own) and own.dtype.kind != "c" and set(own.dims) <= set(field.dims)):
            raise InputError(f"`errors` must be real numbers on the axes of {name}.")
        found[f"{name}_error"] = Member(own, "error")
    return found


def arrays_as_columns(data: xr.Dataset, options: ReadOptions) -> dict[str, xr.Variable]:
    """Errors given as DataArrays, to go along with data that is about to lose its dimensions."""
    columns = {}
    for key, errors in errors_by_field(options).items():
        if isinstance(errors, xr.DataArray) and set(errors.dims) <= set(data.dims):
            try:
                aligned = xr.align(data, errors, join="left")[1]
            except ValueError as error:
                raise InputError(f"`errors` does not fit the data: {error}") from None
            columns[_column_name(key)] = xr.Variable(
                aligned.dims, aligned.values, {"role": "error"}
            )
    return columns


def check_errors(name: str, field: np.ndarray, errors: np.ndarray) -> None:
    bad = ~np.isnan(field) & ~((errors > 0) & (errors < np.inf))
    if bad.any():
        raise InputError(
            f"`errors` gives {np.count_nonzero(bad)} values of {name} no positive standard "
            "deviation: state one for every sensor and sample."
        )


def _column_name(field: str) -> str:
    return f"stated errors of {field}"


def _resolved(
    errors: Any, field: xr.Variable, variables: Variables, axes: Sequence[str]
) -> xr.Variable:
    if isinstance(errors, str):
        return variables[naming.choose([errors], variables, "errors")[0]]
    if isinstance(errors, pd.Series) and any(name is not None for name in errors.index.names):
        errors = errors.to_dict()
    try:
        if isinstance(errors, xr.DataArray):
            return _broadcast(errors, field, variables)
        if isinstance(errors, Mapping) or np.ndim(errors) == 1:
            return _by_sensor(errors, field, [variables[axis] for axis in axes[1:]])
        return xr.Variable((), float(errors))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError(
            "`errors` does not fit the data: give a number, one number per sensor, the name of a "
            f"variable, or a DataArray on the axes {listed(axes)}."
        ) from None


def _broadcast(errors: xr.DataArray, field: xr.Variable, variables: Variables) -> xr.Variable:
    places = {dim: variables[str(dim)].to_base_variable() for dim in errors.indexes}
    found = errors.sel(places).variable
    found.set_dims(field.sizes)  # raises unless the sizes fit
    return found


def _by_sensor(errors: Any, field: xr.Variable, space: list[xr.Variable]) -> xr.Variable:
    sizes = {dim: n for coordinate in space for dim, n in coordinate.sizes.items()}
    cells = np.stack([c.to_base_variable().set_dims(sizes).values.ravel() for c in space], axis=1)
    places, sensor = np.unique(cells.astype(float), axis=0, return_inverse=True)
    values = np.full(len(places), np.nan)
    if isinstance(errors, Mapping):
        for place, error in errors.items():
            distance = abs(places - np.array(place, dtype=float).reshape(len(space))).max(axis=1)
            if distance.min() <= SAME_PLACE * abs(places).max():
                values[distance.argmin()] = error
    else:
        used = np.arange(len(places))
        if len(errors) != len(places):  # Some places of a grid may have no sensor.
            filled = field.notnull().any([dim for dim in field.dims if dim not in sizes])
            used = np.unique(sensor.ravel()[filled.transpose(*sizes).values.ravel()])
        if len(errors) != len(used):
            raise InputError(
                f"`errors` has {len(errors)} numbers, but there are {len(used)} sensors: give one "
                "for each place, in ascending order."
            )
        values[used] = errors
    return xr.Variable(list(sizes), values[sensor].reshape(list(sizes.values())))
