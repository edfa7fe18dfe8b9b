"""Load a variable onto the tidy axes, as float64 or complex128 with NaN for what is missing."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading.axes.coordinates import Axis
from pdesift.reading.formats.cf import decoded_values

_SENTINELS = np.array(
    [999, 999.9, 999.99, 999.25, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 32767, 32768]
    + [65535, 2**31]
)
# Fill values of this size come in too many spellings to list: 1e20, 9.97e36, -3.4e38...
_HUGE = 9e18
# An imaginary part below this share of the real part's spread is a solver's rounding error.
ROUNDING_IMAGINARY = 1e-4


def load(variable: xr.Variable, axes: Sequence[Axis]) -> np.ndarray:
    """The cells on these axes, reading no others. An axis that the variable lacks has length 1."""
    own = [axis for axis in axes if axis.name in variable.dims]
    stored = decoded_values(in_memory(picked(variable, own)))
    values = np.asarray(stored.transpose([variable.dims.index(a.name) for a in own]), order="C")
    if values.shape != (shape := tuple(map(len, own))):
        present, values = values, np.full(shape, np.nan, dtype=values.dtype)
        values[np.ix_(*(axis.source >= 0 for axis in own))] = present
    return values.reshape([len(axis) if axis.name in variable.dims else 1 for axis in axes])


def picked(variable: xr.Variable, axes: Sequence[Axis]) -> xr.Variable:
    """The stored cells that lie on these axes, in their order. They are not read yet."""
    own = (axis for axis in axes if axis.name in variable.dims)
    picks = {a.name: pick for a in own if (pick := _pick(a, variable.sizes[a.name])) is not None}
    return variable.isel(picks) if picks else variable


def in_memory(variable: xr.Variable) -> xr.Variable:
    try:
        return variable.compute()
    except (OSError, RuntimeError) as error:
        raise InputError(
            f"Cannot read the values ({error}): the file is damaged, so copy or export it again."
        ) from error


def _pick(axis: Axis, stored_length: int) -> slice | np.ndarray | None:
    """The stored indices to read: None for all, and a slice where it will do, as that is fast."""
    source = axis.source[axis.source >= 0]
    if len(source) > 1 and np.all(np.diff(source) == 1):
        return None if len(source) == stored_length else slice(source[0], source[-1] + 1)
    if len(source) > 1 and np.all(np.diff(source) == -1):
        return slice(source[0], source[-1] - 1 if source[-1] else None, -1)
    return source


def extremes(values: np.ndarray) -> tuple[float, float]:
    """The least and the greatest real value; NaN if there is none."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def is_flat(values: np.ndarray) -> bool:
    """Whether there are no two different values."""
    parts = (values.real, values.imag) if np.iscomplexobj(values) else (values,)
    return not any(low < high for low, high in map(extremes, parts))


def tidy_values(name: str, values: np.ndarray, notes: list[str]) -> np.ndarray:
    """The values with undeclared fill values as NaN, and real if they are so up to rounding."""
    while (fill := _fill_value(values.real)) is not None:
        values = np.where(values.real == fill, np.nan, values)
        notes.append(f"Took the value {fill:.6g} in {name} for a missing cell.")
    if not np.iscomplexobj(values):
        return values
    if not (finite := np.isfinite(values)).all():
        values = np.where(finite, values, np.nan)
    if finite.any() and _is_real(values, finite):
        notes.append(f"Dropped the imaginary part of {name}, which is only rounding error.")
        return np.ascontiguousarray(values.real)
    return values


def _fill_value(values: np.ndarray) -> float | None:
    """An extreme that is infinite, or a customary fill value far from all other values."""
    for value in extremes(values):
        if np.isinf(value):
            return value
        if abs(value) >= _HUGE:
            # A density of 1e20 per cubic metre has neighbours; a fill value stands alone.
            sizes = abs(values[values != value])
            if not np.any((sizes > 1e-3 * abs(value)) & (sizes < abs(value))):
                return value
        elif abs(value) >= 999 and np.any(abs(abs(value) / _SENTINELS - 1) < 1e-7):
            others = values[(values != value) & (abs(values) < _HUGE)]
            if not len(others) or abs(others - value).min() > 0.25 * np.ptp(others):
                return value
    return None


def _is_real(values: np.ndarray, finite: np.ndarray) -> bool:
    largest = np.abs(extremes(values.imag)).max()
    if largest == 0 or largest > ROUNDING_IMAGINARY * np.ptp(extremes(values.real)):
        return bool(largest == 0)
    # Quantiles, so that a few wild outliers cannot make a true imaginary part look small.
    sample = values.real[finite][:: 1 + values.size // 20_000]
    return bool(largest <= ROUNDING_IMAGINARY * np.ptp(np.quantile(sample, [0.005, 0.995])))
