"""Open netCDF, HDF5, MATLAB and NumPy files as arrays by path, lazily where the format allows.

Axes that the file does not name are `dim_0`, `dim_1`... The items of an unnamed list, such as a
MATLAB cell array, are `name{1}`, `name{2}`...
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import limits
from pdesift.reading.naming import leaf, time_rank

Arrays = dict[str, xr.Variable]


def unnamed(values: Any, attrs: Mapping[str, Any] | None = None) -> xr.Variable:
    return xr.Variable([f"dim_{axis}" for axis in range(len(values.shape))], values, attrs)


def is_text_time(path: str, array: Any) -> bool:
    """Text is of no use here, except for dates in a vector that is named like time."""
    return array.dtype.kind in "OSU" and array.ndim == 1 and time_rank(leaf(path)) > 1


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit for its format is "
            f"{limit / 1e6:,.0f} MB: save it as netCDF or HDF5, which are read in pieces."
        )


def open_netcdf(path: Path, stack: ExitStack) -> Arrays:
    # Times are decoded with the other coordinates, in `axes.py`, whatever their calendar.
    groups = xr.open_groups(
        path, engine="netcdf4", auto_complex=True, decode_times=False, decode_timedelta=False
    )
    arrays = {}
    for group, data in groups.items():
        stack.callback(data.close)
        for name, variable in data.variables.items():
            if name in data.coords:
                variable.encoding["is_coordinate"] = True
            arrays[f"{group}/{name}".lstrip("/")] = variable
        arrays = grid_attributes(data.attrs) | arrays
    with path.open("rb") as file:
        classic = file.read(3) == b"CDF"
    # The netCDF library reads zeros past the end of a classic file, without an error.
    stored = sum(v.size * np.dtype(v.encoding.get("dtype", "i1")).itemsize for v in arrays.values())
    if classic and stored > path.stat().st_size:
        raise EOFError("it is shorter than its header says")
    return arrays


def grid_attributes(attrs: Mapping[Any, Any]) -> Arrays:
    """Steps such as `dx`, and even whole coordinates, are as often attributes as variables."""
    keys = ("dt", "dx", "dy", "dz", "t", "time", "x", "y", "z")
    found = {key: np.squeeze(attrs[key]) for key in keys if key in attrs}
    return {key: unnamed(values) for key, values in found.items() if values.dtype.kind in "iuf"}


def open_matlab(path: Path, stack: ExitStack) -> Arrays:
    from scipy.io import matlab

    with path.open("rb") as file:
        if matlab.matfile_version(file)[0] < 2:
            check_size(path, path.stat().st_size, limits.MAX_ARCHIVE_BYTES)
            contents = matlab.loadmat(file, simplify_cells=True)
            return dict(_flatten("", {k: v for k, v in contents.items() if k[:2] != "__"}))
    return open_hdf5(path, stack)


def open_hdf5(path: Path, stack: ExitStack) -> Arrays:
    import h5py

    from pdesift.reading.hdf5 import arrays_in

    with h5py.File(path, "r") as file:
        is_netcdf = "_NCProperties" in file.attrs
    if is_netcdf:
        return open_netcdf(path, stack)
    file = stack.enter_context(h5py.File(path, "r"))
    arrays = dict(arrays_in("", file))
    for attrs in (file.attrs, *(variable.attrs for variable in arrays.values())):
        arrays = grid_attributes(attrs) | arrays
    return arrays


def open_numpy(path: Path, stack: ExitStack) -> Arrays:
    contents = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(contents, np.ndarray):
        contents = np.array(contents) if contents.size <= limits.MAX_VALUES else contents
        return dict(_flatten("", contents) if contents.dtype.names else _flatten("u", contents))
    with contents:
        unpacked = sum(entry.file_size for entry in contents.zip.infolist())
        check_size(path, unpacked, limits.MAX_ARCHIVE_BYTES)
        arrays, refusal = {}, None
        for name in contents.files:
            try:
                arrays[name] = contents[name]
            except ValueError as error:  # Python objects, often just a dict of parameters
                refusal = error
        if refusal and not any(math.prod(np.shape(array)) > 1 for array in arrays.values()):
            raise refusal
    return dict(_flatten("", arrays))


def _flatten(name: str, value: Any) -> Iterator[tuple[str, xr.Variable]]:
    """The arrays within structs, records and cell arrays."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {key: value[key] for key in value.dtype.names}
    if hasattr(value, "toarray") and math.prod(value.shape) <= limits.MAX_VALUES:
        value = value.toarray()
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(f"{name}/{key}".lstrip("/"), item)
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        items = list(value if isinstance(value, list) else value.ravel(order="F"))
        for number, item in enumerate(items, start=1):
            yield from _flatten(f"{name}{{{number}}}" if len(items) > 1 else name, item)
    elif (array := np.asarray(value)).dtype.kind in "biufcmM" or is_text_time(name, array):
        yield name, unnamed(array)
