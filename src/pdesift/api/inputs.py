"""Open the data that a user hands to the API."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.origin import Origin
from pdesift.core.storage import PathLike
from pdesift.reading.arranging import Data, arranged
from pdesift.reading.options import ReadOptions

Source: TypeAlias = Data | PathLike


def origin_of(function: str, data: object, arguments: Mapping[str, Any]) -> Origin:
    """The call that is being made, without the arguments that were left empty, and its files."""
    given = {
        k: v for k, v in arguments.items() if v is not None and not (isinstance(v, tuple) and not v)
    }
    words = [_written(data), *(f"{name}={_written(value)}" for name, value in given.items())]
    coords = arguments.get("coords")
    sources = [
        *(data if isinstance(data, list | tuple) else [data]),
        *(coords.values() if isinstance(coords, Mapping) else ()),
    ]
    paths = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    return Origin(f"{function}({', '.join(words)})").reading(paths)


def _written(value: object) -> str:
    """As Python, but arrays and tables only by their type."""
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    is_array = isinstance(value, Data | np.ndarray | pd.Series)
    return f"<{type(value).__name__}>" if is_array else repr(value)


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
