"""Open the data that a user hands to the API."""

import os
from collections.abc import Sequence
from itertools import groupby
from typing import Any, TypeAlias, Unpack

import xarray as xr

from pdesift.core.storage import PathLike
from pdesift.reading.arranging import Data, arranged
from pdesift.reading.options import ReadOptions
from pdesift.reading.to_runs import tidy_runs

Source: TypeAlias = Data | PathLike


def open_runs(data: Source | Sequence[Source], **reading: Unpack[ReadOptions]) -> list[xr.Dataset]:
    """The tidy runs in a file, an xarray object, a DataFrame or a list of them."""
    return tidy_runs(opened(data, reading), reading)


def opened(data: Source | Sequence[Source], reading: ReadOptions) -> list[xr.Dataset]:
    """The data on its axes, as grids or as samples. Neighbouring files may make up one run."""
    sources: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    datasets = []
    for are_paths, group in groupby(sources, lambda source: isinstance(source, str | os.PathLike)):
        if are_paths:
            from pdesift.reading.files import open_files

            datasets += open_files(list(group), reading)
        else:
            datasets += [arranged(source, reading) for source in group]
    return datasets
