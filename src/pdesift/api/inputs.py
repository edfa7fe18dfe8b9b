"""Open the data that a user hands to the API."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.storage import PathLike
from pdesift.reading.options import ReadOptions, as_list, check_names
from pdesift.reading.to_runs import as_runs

Source = xr.DataArray | xr.Dataset | PathLike


def open_runs(data: Source | Sequence[Source], **reading: Unpack[ReadOptions]) -> list[xr.Dataset]:
    """The tidy runs in a file, an xarray object or a list of them."""
    sources = data if isinstance(data, list | tuple) else [data]
    datasets = [opened(source, **reading) for source in sources]
    return as_runs(datasets, var=as_list(reading.get("var")), time=reading.get("time"))


def opened(source: Any, **reading: Unpack[ReadOptions]) -> Any:
    """The data in a file, if `source` is a path; otherwise `source` itself."""
    check_names(reading)
    if not isinstance(source, str | os.PathLike):
        if reading.get("dims") or reading.get("spacing"):
            raise InputError(
                "`dims` and `spacing` are for files. Give an array its axes with "
                "xarray.DataArray(values, coords={'t': t, 'x': x})."
            )
        return source
    from pdesift.reading.files import read

    return read(source, **reading)
