"""A pandas DataFrame as a table like those in files."""

import numpy as np
import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading.tables.table import Table


def from_data_frame(frame: pd.DataFrame) -> Table:
    """The levels of the index come first, as columns. An index that only counts is left out."""
    if frame.empty:
        raise InputError("The DataFrame is empty: check the step that made it.")
    labels = frame.columns.get_level_values(-1)
    header = [str(label) for label in labels]
    columns = [column for _, column in frame.items()]
    across = labels.dtype.kind in "iufmM" and not isinstance(labels, pd.RangeIndex)
    fields = [str(label[0]) for label in frame.columns] if frame.columns.nlevels == 2 else []
    if frame.columns.nlevels > 1 + across:
        raise InputError("The DataFrame's columns have several levels: join them into one.")
    for level in reversed(range(frame.index.nlevels)):
        index = frame.index.get_level_values(level)
        name = "time" if index.name is None and index.dtype.kind in "mM" else index.name
        if across and labels.name is not None and level == frame.index.nlevels - 1:
            name = f"{name or ''}\\{labels.name}"
        if across or (name is not None and str(name) not in header):
            header.insert(0, "" if name is None else str(name))
            columns.insert(0, index.to_series())
    if isinstance(frame.columns, pd.RangeIndex) and len(header) == frame.shape[1]:
        header = []
    body = pd.DataFrame(dict(enumerate(map(_plain, columns))), pd.RangeIndex(1, len(frame) + 1))
    return Table(
        header,
        [],
        body,
        pd.Index([]),
        ".",
        [""] * (len(header) - len(fields)) + fields if fields else [],
    )


def _plain(column: pd.Series) -> np.ndarray:
    """Without time zones, categories and pandas' own marks for missing values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column))
    column = column.infer_objects()
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(None)
    if column.dtype.kind in "biuf" and column.hasnans:
        return column.to_numpy(float, na_value=np.nan)
    return column.to_numpy()
