"""The columns of a table as named numbers and times."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.tables.table import SOURCE_COLUMN, Table
from pdesift.reading.tables.times import numeric_dates, with_whole_times

PROBED_ROWS = 10_000
_COUNTERS = {"unnamed", "index", "idx", "id", "row", "frame", "step", "i", "j", "k"}


def named_columns(table: Table, axes: Sequence[str], notes: list[str]) -> dict[str, xr.Variable]:
    """The columns by name. `axes` are known to be coordinates; without a header they come first."""
    columns: dict[str, xr.Variable] = {}
    labels = table.header or column_names(axes, table.body.shape[1])
    for index, label in enumerate(labels):
        name, attrs = naming.split_units(label or "unnamed")
        if table.units and table.units[index] not in ("", "-"):
            attrs["units"] = table.units[index]
        cells = table.body.iloc[:, index]
        if name in columns and label:
            raise InputError(f"Two columns are named {name!r}: rename one of them.")
        labelling = naming.is_run(name) or naming.is_sensor(name)
        if labelling or name in axes or naming.is_axis(name):
            table = _unmerged(table, index, name, notes)
            cells = table.body.iloc[:, index]
        values = table.column(index, name)
        if values is None and labelling:
            columns[name] = numbered_labels(cells)
        elif values is None and name.lower() in ("t", "time", "date", "x"):
            raise InputError(
                f"Column {name} holds text such as {str(cells.iloc[0])[:40]!r}: write numbers, or "
                "times as 2024-01-31 12:00:00 or 12:00:00."
            )
        elif values is None:
            notes.append(f"Left out the column {name}, which holds text.")
            columns[name] = xr.Variable("row", cells.fillna("").astype(str).to_numpy(object))
        else:
            if values.dtype.kind == "m" and str(cells.iloc[0]).count(":") == 1:
                notes.append(f"Took times such as {cells.iloc[0]} in {name} as hours and minutes.")
            values = numeric_dates(name, values, notes)
            columns[name] = xr.Variable("row", values, attrs, {SOURCE_COLUMN: [index]})
    if all(column.dtype == object for column in columns.values()):
        raise InputError("The table has no column of numbers: check the export.")
    return with_whole_times(columns, axes, notes)


def _unmerged(table: Table, index: int, name: str, notes: list[str]) -> Table:
    """With a coordinate filled downwards, if it is written once above each block of rows.

    That is how merged cells look, in a workbook or exported from one. The blocks show in the next
    column, whose values recur in each.
    """
    cells = table.body.iloc[:, index]
    starts = np.flatnonzero(cells.notna())
    if (
        not len(starts)
        or starts[0]
        or len(starts) > len(cells) / 2
        or index + 1 == table.body.shape[1]
    ):
        return table
    if table.body.iloc[:, index + 1].nunique() > 2 * np.diff(starts, append=len(cells)).max():
        return table
    notes.append(f"Filled the empty cells of {name} from above, as for merged cells.")
    body = table.body.copy(deep=False)
    body.isetitem(index, cells.ffill())
    return replace(table, body=body)


def column_names(leading: Sequence[str], count: int) -> list[str]:
    """Names for the columns of a table without a header: `leading`, then u, v, w, u4..."""
    return [*leading, *"uvw", *(f"u{number}" for number in range(4, count + 1))][:count]


def numbered_labels(labels: pd.Series) -> xr.Variable:
    """Each label's rank in natural order, so that `s2` comes before `s10`; NaN for no label."""
    codes, distinct = pd.factorize(labels)
    order = sorted(range(len(distinct)), key=lambda i: naming.natural_key(str(distinct[i])))
    ranks = np.r_[np.argsort(order), np.nan][codes]
    return xr.Variable("row", ranks, {"labels": [str(distinct[i]) for i in order]})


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
