"""LabVIEW's measurement files: a table below blocks of settings."""

from dataclasses import replace

import numpy as np

from pdesift.core.errors import InputError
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
    # Each channel may have its own copy of the coordinate.
    copies = [index for index, name in enumerate(table.header) if name == "X_Value"]
    if any(not table.body.iloc[:, index].equals(table.body.iloc[:, 0]) for index in copies):
        raise InputError("The channels have different X values: save them with one X column.")
    kept = [index for index in range(len(table.header)) if index not in copies[1:]]
    table = table.only(kept, [table.header[index] for index in kept]) if copies else table
    header, body = list(table.header), table.body.copy(deep=False)
    if copies and settings.get("X_Dimension", [""])[0] == "Time":
        header[0] = "t (s)"
        if body.iloc[:, 0].isna().all() and "Delta_X" in settings:
            body.isetitem(0, float(settings["Delta_X"][0].replace(",", ".")) * np.arange(len(body)))
    units = ["", *filter(None, settings.get("Y_Unit_Label", ()))]
    return replace(
        table, header=header, body=body, units=(units + [""] * len(header))[: len(header)]
    )
