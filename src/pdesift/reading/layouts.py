"""Turn the tables of a file into a Dataset, whether they are long or wide."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.limits import MIN_POINTS
from pdesift.reading.long_tables import column_names, from_columns
from pdesift.reading.notes import listed
from pdesift.reading.tables import Table
from pdesift.reading.values import extremes
from pdesift.reading.wide_tables import from_matrix, is_wide

# The years 1970 to 2064, as spreadsheets count them.
_SERIAL_DAYS = (25_569, 60_000)


def from_table(
    table: Table,
    var: Sequence[str] | None,
    dims: Sequence[str] | None,
    time: str | None,
    notes: list[str],
) -> xr.Dataset:
    if is_wide(table):
        return from_matrix(table, dims, time)
    if not table.header and not dims:
        raise InputError(
            "The table has no header: add one, or name its leading coordinate columns with "
            "--dims, such as --dims t,x."
        )
    return from_columns(named_columns(table, dims or [], notes), var, dims, time, notes)


def named_columns(table: Table, leading: Sequence[str], notes: list[str]) -> dict[str, xr.Variable]:
    """The columns of numbers or times. Without a header, `leading` names the first of them."""
    columns: dict[str, xr.Variable] = {}
    for index, label in enumerate(table.header or column_names(leading, table.body.shape[1])):
        name, attrs = naming.split_units(label or "unnamed")
        if table.units and table.units[index] not in ("", "-"):
            attrs["units"] = table.units[index]
        if name in columns and label:
            raise InputError(f"Two columns are named {name!r}: rename one of them.")
        values = table.column(index, name)
        if values is None and naming.is_run(name):
            values = pd.factorize(table.body.iloc[:, index])[0]
        if values is None and name.lower() in ("t", "time", "date", "x"):
            raise InputError(
                f"Column {name} holds text such as {str(table.body.iloc[0, index])[:40]!r}: write "
                "numbers, or times as 2024-01-31 12:00:00 or 12:00:00."
            )
        if values is None:
            notes.append(f"Left out the column {name}, which holds text.")
        else:
            columns[name] = xr.Variable("row", _numeric_dates(name, values, notes), attrs)
    kinds = {column.dtype.kind: name for name, column in columns.items()}
    if "M" in kinds and "m" in kinds and _are_days(days := columns[kinds["M"]].values):
        columns[kinds["m"]] = xr.Variable("row", days + columns[kinds["m"]].values)
        del columns[kinds["M"]]
    if not columns:
        raise InputError("The table has no column of numbers: check the export.")
    return columns


def _are_days(dates: np.ndarray) -> bool:
    return bool(np.all((dates == dates.astype("datetime64[D]")) | np.isnat(dates)))


def _numeric_dates(name: str, values: np.ndarray, notes: list[str]) -> np.ndarray:
    """Dates written as 20240131, or as a spreadsheet's count of days, if the name says `date`."""
    if values.dtype.kind not in "if" or not naming.time_rank(name):
        return values
    low, high = extremes(values)
    named = "date" in naming.words(name)
    if named and low > 1e7 and values.dtype.kind == "i":
        dates = pd.to_datetime(values.astype(str), format="%Y%m%d", errors="coerce")
        return values if dates.hasnans else dates.to_numpy()
    if _SERIAL_DAYS[0] < low <= high < _SERIAL_DAYS[1]:
        if named:
            return pd.to_datetime(values, unit="D", origin="1899-12-30").round("ms").to_numpy()
        notes.append(f"If {name} holds a spreadsheet's dates, the coefficients are per day.")
    return values


def from_sheets(
    sheets: dict[str, Table],
    var: Sequence[str] | None,
    dims: Sequence[str] | None,
    time: str | None,
    notes: list[str],
) -> xr.Dataset:
    """A workbook's one table, or a field from each of several sheets."""
    large = {name: table for name, table in sheets.items() if len(table.body) >= MIN_POINTS}
    if len(large) < 2:
        name = next(iter(large or sheets))
        notes += [f"Read the sheet {name}."] * (len(sheets) > 1)
        return from_table(sheets[name], var, dims, time, notes)
    asked = {name: table for name, table in large.items() if name in (var or ())}
    parts = []
    for name, table in (asked or large).items():
        part = from_table(table, None, dims, time, notes)
        parts.append(
            part.rename({next(iter(part)): name})
            if len(part) == 1 and (asked or is_wide(table))
            else part
        )
    try:
        return xr.merge(parts, join="exact", compat="equals")
    except ValueError as error:
        raise InputError(
            f"The sheets {listed(asked or large)} are not different fields on one grid: choose "
            "one with --var SHEET, or save them as separate files."
        ) from error
