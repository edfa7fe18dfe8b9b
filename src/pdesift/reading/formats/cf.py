"""The CF conventions for packed and missing values. xarray unpacks; the bounds follow its lead."""

from typing import Any

import numpy as np
import xarray as xr

FILL_ATTRS = ("_FillValue", "missing_value", "fill_value", "FillValue", "nodata")
_PACKING_ATTRS = ("scale_factor", "add_offset", "_Unsigned")
_STORAGE_ATTRS = (*FILL_ATTRS, *_PACKING_ATTRS, "valid_range", "valid_min", "valid_max")


def unpacked(variable: xr.Variable) -> xr.Variable:
    """In its own units. A variable that is still on disk stays there."""
    if variable.attrs.keys().isdisjoint(_PACKING_ATTRS):
        return variable
    data = xr.Dataset({"": variable.to_base_variable()})
    data = xr.decode_cf(data, decode_times=False, decode_timedelta=False, decode_coords=False)
    return data.variables[""]


def decoded_values(variable: xr.Variable) -> np.ndarray:
    """As float64 or complex128, with NaN for every value that the attributes rule out."""
    variable = unpacked(variable)
    stored = variable.values
    values = np.asarray(stored, complex if stored.dtype.kind == "c" else float, order="C")
    for fill in _fill_values(variable):
        # A float32 variable holds its fill value rounded to float32.
        rounded = fill.astype(stored.dtype) if stored.dtype.kind == "f" else fill
        if (holes := np.isin(values, rounded)).any():
            values = np.where(holes, np.nan, values)
    low, high = _valid_range(variable)
    if (low, high) != (-np.inf, np.inf):
        values = np.where((values.real < low) | (values.real > high), np.nan, values)
    return values


def decoded_attrs(variable: xr.Variable) -> dict[Any, Any]:
    """The attributes that still hold for `decoded_values`."""
    return {key: value for key, value in variable.attrs.items() if key not in _STORAGE_ATTRS}


def _fill_values(variable: xr.Variable) -> list[np.ndarray]:
    attrs, encoding = variable.attrs, variable.encoding
    fills = [np.ravel(attrs[key]) for key in FILL_ATTRS if key in attrs]
    stored = np.dtype(encoding.get("dtype", float))
    declared = "_FillValue" in attrs or encoding.get("_FillValue") is not None
    # Only the netCDF library has the key `zlib`. It fills what was never written, bytes aside.
    if "zlib" in encoding and stored.kind in "iu" and stored.itemsize > 1 and not declared:
        from netCDF4 import default_fillvals

        fills.append(np.array([default_fillvals[stored.str[1:]]], stored))
    return [_like_values(fill, variable) for fill in fills if fill.dtype.kind in "iuf"]


def _valid_range(variable: xr.Variable) -> tuple[float, float]:
    """The bounds outside which a value counts as missing. xarray does not apply them."""
    attrs = variable.attrs
    both = np.ravel(attrs.get("valid_range", ()))
    low, high = -np.inf, np.inf
    for key, end, is_lower in (("valid_min", both[:1], True), ("valid_max", both[-1:], False)):
        bound = np.ravel(attrs.get(key, end))
        if bound.size and bound.dtype.kind in "iuf":
            scale = np.ravel(variable.encoding.get("scale_factor", 1))[0]
            turned = _is_packed(bound, variable) and scale < 0
            value = float(_like_values(bound, variable)[0])
            low, high = (value, high) if is_lower != turned else (low, value)
    return (low, high) if low < high else (-np.inf, np.inf)


def _is_packed(numbers: np.ndarray, variable: xr.Variable) -> bool:
    """Whole numbers in attributes speak of the stored values, and floats of the unpacked ones."""
    return numbers.dtype.kind in "iu" and not variable.encoding.keys().isdisjoint(_PACKING_ATTRS)


def _like_values(numbers: np.ndarray, variable: xr.Variable) -> np.ndarray:
    if not _is_packed(numbers, variable):
        return numbers
    packing = {key: variable.encoding[key] for key in _PACKING_ATTRS if key in variable.encoding}
    stored = numbers.astype(variable.encoding.get("dtype", numbers.dtype))
    fits = "_Unsigned" in packing or np.array_equal(stored, numbers)
    return unpacked(xr.Variable("number", stored if fits else numbers, packing)).values
