"""What the readers of array formats return: arrays by path, lazy where the format allows.

Axes that the file does not name are `dim_0`, `dim_1`... The items of an unnamed list, such as a
MATLAB cell array, are `name{1}`, `name{2}`...
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import xarray as xr

from pdesift.reading import limits
from pdesift.reading.naming import leaf, time_rank

Arrays = dict[str, xr.Variable]


def unnamed(values: Any, attrs: Mapping[str, Any] | None = None) -> xr.Variable:
    return xr.Variable([f"dim_{axis}" for axis in range(len(values.shape))], values, attrs)


def is_text_time(path: str, array: Any) -> bool:
    """Text is of no use here, except for dates in a vector that is named like time."""
    return array.dtype.kind in "OSU" and array.ndim == 1 and time_rank(leaf(path)) > 1


def of_dataset(group: str, data: xr.Dataset) -> Arrays:
    """Each variable's encoding keeps what the Dataset knew of it."""
    for name, variable in data.variables.items():
        variable.encoding |= {"is_coordinate": name in data.coords, "file_attrs": data.attrs}
    return {f"{group}/{name}".lstrip("/"): variable for name, variable in data.variables.items()}


def grid_attributes(attrs: Mapping[Any, Any]) -> Arrays:
    """Steps such as `dx`, and even whole coordinates, are as often attributes as variables."""
    keys = ("dt", "dx", "dy", "dz", "t", "time", "x", "y", "z")
    found = {key: np.squeeze(attrs[key]) for key in keys if key in attrs}
    return {key: unnamed(values) for key, values in found.items() if values.dtype.kind in "iuf"}


def flatten(name: str, value: Any) -> Iterator[tuple[str, xr.Variable]]:
    """The arrays within structs, records and cell arrays."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {key: value[key] for key in value.dtype.names}
    if hasattr(value, "toarray") and math.prod(value.shape) <= limits.MAX_VALUES:
        value = value.toarray()
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(f"{name}/{key}".lstrip("/"), item)
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        items = list(value if isinstance(value, list) else value.ravel(order="F"))
        for number, item in enumerate(items, start=1):
            yield from flatten(f"{name}{{{number}}}" if len(items) > 1 else name, item)
    elif (array := np.asarray(value)).dtype.kind in "biufcmM" or is_text_time(name, array):
        yield name, unnamed(array)
