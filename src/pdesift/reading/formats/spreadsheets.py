"""Workbooks, with a table on each sheet."""

import gc
from pathlib import Path

import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading.tables.cells import is_value
from pdesift.reading.tables.headers import HEAD_LINES, first_data_row, probe
from pdesift.reading.tables.table import Table, build_table


def read_sheets(path: Path, notes: list[str]) -> dict[str, Table]:
    """The table of each sheet that holds one."""
    tables = {}
    for name, sheet in _sheets(path).items():
        top = sheet.head(HEAD_LINES).to_numpy(dtype=object)
        head = [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in top]
        if any(is_value(cell) for row in head for cell in probe(row)):
            start = first_data_row(head)
            body = sheet.iloc[start:].set_axis(pd.RangeIndex(start + 1, len(sheet) + 1))
            tables[str(name)] = build_table(head[:start], body, body.shape[1], [], None, notes)
    if not tables:
        raise InputError(f"No sheet of {path.name} holds a table of numbers: check the export.")
    return tables


def _sheets(path: Path) -> dict[str, pd.DataFrame]:
    # Each row is a list, and the collector would walk them all again and again as they pile up.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return pd.read_excel(path, sheet_name=None, header=None, engine="calamine")
    finally:
        if collecting:
            gc.enable()
