"""netCDF files, with their groups."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import xarray as xr

from pdesift.reading import naming
from pdesift.reading.formats.named_arrays import Arrays, grid_attributes, of_dataset

_DURATIONS = ("days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds")


def open_netcdf(path: Path, stack: ExitStack) -> Arrays:
    # Times are decoded with the other coordinates, in `axes.py`, whatever their calendar.
    groups = xr.open_groups(
        path, engine="netcdf4", auto_complex=True, decode_times=False, decode_timedelta=False
    )
    arrays: Arrays = {}
    for group, data in groups.items():
        stack.callback(data.close)
        _mark_durations(data)
        arrays = grid_attributes(data.attrs) | arrays | of_dataset(group, data)
    with path.open("rb") as file:
        classic = file.read(3) == b"CDF"
    # The netCDF library reads zeros past the end of a classic file, without an error.
    stored = sum(v.size * np.dtype(v.encoding.get("dtype", "i1")).itemsize for v in arrays.values())
    if classic and stored > path.stat().st_size:
        raise EOFError("it is shorter than its header says")
    return arrays


def _mark_durations(data: xr.Dataset) -> None:
    """Up to 2025.4, xarray wrote a duration as whole numbers with one of its units, and no mark."""
    for name, variable in data.variables.items():
        whole, units = variable.dtype.kind == "i", str(variable.attrs.get("units"))
        if whole and units in _DURATIONS and naming.time_rank(str(name)):
            variable.attrs.setdefault("dtype", "timedelta64[ns]")
