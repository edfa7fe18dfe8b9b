"""Open the data that a user hands to the API."""

import os
from collections.abc import Sequence
from typing import TypeAlias, Unpack

import xarray as xr

from pdesift.core.storage import PathLike
from pdesift.reading.arranging import Data, arranged
from pdesift.reading.options import ReadOptions
from pdesift.reading.to_runs import tidy_runs

Source: TypeAlias = Data | PathLike


def open_runs(data: Source | Sequence[Source], **reading: Unpack[ReadOptions]) -> list[xr.Dataset]:
    """The tidy runs in a file, an xarray object, a DataFrame or a list of them."""
    sources = data if isinstance(data, list | tuple) else [data]
    return tidy_runs([opened(source, reading) for source in sources], reading)


def opened(source: Source, reading: ReadOptions) -> xr.Dataset:
    """The data on its axes, as a grid or as samples."""
    if not isinstance(source, str | os.PathLike):
        return arranged(source, reading)
    from pdesift.reading.files import open_file

    return open_file(source, reading)
