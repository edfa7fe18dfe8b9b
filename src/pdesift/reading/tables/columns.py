"""The columns of a table as named numbers and times."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.tables.table import SOURCE_COLUMN, Table

# The years 1970 to 2064, as spreadsheets count them.
_SERIAL_DAYS = (25_569, 60_000)
PROBED_ROWS = 10_000
_COUNTERS = {"unnamed", "index", "idx", "id", "row", "frame", "step", "i", "j", "k"}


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
        if values is None and (naming.is_run(name) or naming.is_sensor(name)):
            values = label_numbers(table.body.iloc[:, index])
        if values is None and name.lower() in ("t", "time", "date", "x"):
            raise InputError(
                f"Column {name} holds text such as {str(table.body.iloc[0, index])[:40]!r}: write "
                "numbers, or times as 2024-01-31 12:00:00 or 12:00:00."
            )
        if values is None:
            notes.append(f"Left out the column {name}, which holds text.")
        else:
            values = _numeric_dates(name, values, notes)
            columns[name] = xr.Variable("row", values, attrs, {SOURCE_COLUMN: index})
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
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    named = "date" in naming.words(name)
    if named and low > 1e7 and values.dtype.kind == "i":
        dates = pd.to_datetime(values.astype(str), format="%Y%m%d", errors="coerce")
        return values if dates.hasnans else dates.to_numpy()
    if _SERIAL_DAYS[0] < low <= high < _SERIAL_DAYS[1]:
        if named:
            return pd.to_datetime(values, unit="D", origin="1899-12-30").round("ms").to_numpy()
        notes.append(f"If {name} holds a spreadsheet's dates, the coefficients are per day.")
    return values


def column_names(leading: Sequence[str], count: int) -> list[str]:
    """Names for the columns of a table without a header: `leading`, then u, v, w, u4..."""
    return [*leading, *"uvw", *(f"u{number}" for number in range(4, count + 1))][:count]


def label_numbers(labels: pd.Series) -> np.ndarray:
    """Each label's rank in natural order, so that `s2` comes before `s10`; NaN for no label."""
    codes, distinct = pd.factorize(labels)
    order = sorted(range(len(distinct)), key=lambda i: naming.natural_key(str(distinct[i])))
    return np.r_[np.argsort(order), np.nan][codes]


def is_counter(name: str, values: np.ndarray) -> bool:
    """Whether a column only numbers the rows, the frames or the sensors."""
    if values.dtype.kind not in "iuf" or any(
        np.any(v[np.isfinite(v)] % 1) for v in (values[:PROBED_ROWS], values)
    ):
        return False
    return (
        bool(_COUNTERS.intersection(naming.words(name)[-1:]))
        or naming.is_sensor(name)
        or (len(values) > 2 and bool(np.all(np.diff(values.astype(float)) == 1)))
    )
