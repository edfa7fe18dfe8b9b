"""Write fields for a user: netCDF, or a long table with a row per cell."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core import storage
from pdesift.core.chunks import chunk_by_chunk
from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE
from pdesift.reading.fields.scalars import may_be_scalar

SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (".nc", *SEPARATORS)
# A spreadsheet would run a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_data(data: xr.Dataset, path: Path) -> None:
    """The path's suffix chooses the format."""
    if separator := SEPARATORS.get(path.suffix.lower()):
        table = _long_table(data)
        with storage.atomic(path) as draft:
            table.to_csv(draft, sep=separator, index=False)
        return
    try:
        storage.write(data, path)
    except (ValueError, RuntimeError, TypeError) as error:
        raise InputError(f"netCDF cannot hold this data ({error}): write a .csv file.") from None


def write_repaired(data: xr.Dataset, names: list[str], path: Path) -> dict[str, tuple[int, int]]:
    """Write it, and count these variables' repaired and missing cells."""

    def counted(data: xr.Dataset) -> dict[str, tuple[int, int]]:
        return {n: (int(data[f"{n}_repaired"].sum()), int(data[n].isnull().sum())) for n in names}

    if not data[names[0]].chunks:
        write_data(data, path)
        return counted(data)
    if path.suffix.lower() in SEPARATORS:
        raise InputError(
            "This data is too large for a table: write a .nc file, or `select` a part."
        )
    with chunk_by_chunk("Repairing"):
        # Variables that are only passed on may be as large as the fields.
        others = {n: v.chunk("auto") for n, v in data.items() if not v.chunks and v.ndim > 1}
        write_data(data.assign(others), path)
    # Reading the file is far quicker than repairing it again.
    options: dict[str, Any] = {"auto_complex": True, "decode_times": False, "chunks": "auto"}
    with chunk_by_chunk("Counting"), xr.open_dataset(path, engine="netcdf4", **options) as written:
        return counted(written)


def _long_table(data: xr.Dataset) -> pd.DataFrame:
    """A row per cell or sample, with the coordinates first."""
    dims = max((variable.dims for variable in data.data_vars.values()), key=len)
    names = [
        name
        for name in (*data.coords, *data.data_vars)
        if set() < set(data[name].dims) <= set(dims)
        or may_be_scalar(str(name), data.variables[name])
    ]
    table = data[names].to_dataframe(list(dims)).reset_index()
    leading = [] if dims == (SAMPLE,) else list(dims)
    columns = {}
    for name in leading + [name for name in names if name not in leading]:
        column, attrs = table[name], data[name].attrs
        if "labels" in attrs:
            column = column.map(dict(enumerate(np.ravel(attrs["labels"]))))
        if column.dtype.kind == "O":
            column = column.map(_as_text)
        units = f" ({attrs['units']})" if attrs.get("units") else ""
        columns[_as_text(f"{name}{units}")] = column
    return pd.DataFrame(columns)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
