"""LabVIEW's measurement files: a table below blocks of settings."""

from dataclasses import replace

import numpy as np

from pdesift.reading.tables.headers import Row
from pdesift.reading.tables.table import Table

_END = "***End_of_Header***"


def count_settings(head: list[Row]) -> int:
    """How many of the rows are LabVIEW's settings, for the file and for its channels."""
    ends = [index + 1 for index, row in enumerate(head) if row[:1] == [_END]]
    return max(ends[:2], default=0)


def with_settings(table: Table, rows: list[Row]) -> Table:
    """With the time and the units that the settings state."""
    settings = {row[0]: row[1:] for row in rows if len(row) > 1}
    header, body = list(table.header), table.body
    if settings.get("X_Dimension", [""])[0] == "Time" and header[:1] == ["X_Value"]:
        header = ["t (s)" if name == "X_Value" else name for name in header]
        if body.iloc[:, 0].isna().all() and "Delta_X" in settings:
            body = body.copy(deep=False)
            body.isetitem(0, float(settings["Delta_X"][0].replace(",", ".")) * np.arange(len(body)))
    units = ["", *settings.get("Y_Unit_Label", ()), *[""] * len(header)][: len(header)]
    return replace(table, header=header, body=body, units=units)
