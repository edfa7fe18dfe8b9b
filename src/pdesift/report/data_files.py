"""Write fields for a user: netCDF, or a long table with a row per cell."""

from pathlib import Path

import xarray as xr

from pdesift.core import storage
from pdesift.core.errors import InputError

SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (".nc", *SEPARATORS)
# A spreadsheet would run a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_data(data: xr.Dataset, path: Path) -> None:
    """The path's suffix chooses the format."""
    if separator := SEPARATORS.get(path.suffix.lower()):
        order = list(next(iter(data.data_vars.values())).dims)
        table = data.reset_coords(drop=True).to_dataframe(order).reset_index()
        header = [f"'{n}" if n.startswith(FORMULA_STARTS) else n for n in map(str, table.columns)]
        with storage.atomic(path) as draft:
            table.to_csv(draft, sep=separator, header=header, index=False)
        return
    try:
        storage.write(data, path)
    except (ValueError, RuntimeError, TypeError) as error:
        raise InputError(f"netCDF cannot hold this data ({error}): write a .csv file.") from None
