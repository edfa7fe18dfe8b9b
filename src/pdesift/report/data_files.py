"""Write fields for a user: netCDF, or a long table with a row per cell."""

from pathlib import Path

import pandas as pd
import xarray as xr

from pdesift.core import storage
from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE

SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (".nc", *SEPARATORS)
# A spreadsheet would run a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_data(data: xr.Dataset, path: Path) -> None:
    """The path's suffix chooses the format."""
    if separator := SEPARATORS.get(path.suffix.lower()):
        table = _long_table(data)
        header = [f"'{n}" if n.startswith(FORMULA_STARTS) else n for n in map(str, table.columns)]
        with storage.atomic(path) as draft:
            table.to_csv(draft, sep=separator, header=header, index=False)
        return
    try:
        storage.write(data, path)
    except (ValueError, RuntimeError, TypeError) as error:
        raise InputError(f"netCDF cannot hold this data ({error}): write a .csv file.") from None


def _long_table(data: xr.Dataset) -> pd.DataFrame:
    """A row per cell or sample, with the coordinates first."""
    dims = max((variable.dims for variable in data.data_vars.values()), key=len)
    names = [n for n in (*data.coords, *data.data_vars) if set() < set(data[n].dims) <= set(dims)]
    table = data[names].to_dataframe(list(dims)).reset_index()
    leading = [] if dims == (SAMPLE,) else list(dims)
    return table[leading + [name for name in names if name not in leading]]
