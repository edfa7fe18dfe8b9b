"""Read a table that is a matrix, with coordinates in its first row and column or without."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.lattice import find_lattice
from pdesift.reading.axes.time_and_space import is_monotonic
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.notes import listed
from pdesift.reading.tables.cells import is_label, is_value, parse_cells
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW, Table

# A header cell such as `x=0.5`, `x_0.5`, `0.5 mm` or `sensor3`.
_LABELLED = re.compile(r"([^\W\d_]*)[\s=_:]*([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*([^\W\d_]*)")


def is_wide(table: Table) -> bool:
    if not table.header:
        return table.body.shape[1] >= LONG_AXIS
    labels = table.header[1:]
    if len(labels) > 1 and sum(map(is_value, labels)) > len(labels) / 2:
        return True
    return len(labels) >= LONG_AXIS and all(map(_LABELLED.fullmatch, labels))


def from_matrix(table: Table, dims: Sequence[str] | None, time: str | None) -> xr.Dataset:
    columns = []
    for index in range(table.body.shape[1]):
        if (column := table.column(index, str(index + 1))) is None or (
            index and column.dtype.kind in "mM"
        ):
            raise InputError(
                f"Column {index + 1} holds text such as {str(table.body.iloc[0, index])!r}: a wide "
                "table needs coordinates in its first row and column, and numbers elsewhere."
            )
        columns.append(column)
    down, across, labels, matrix = _take_coordinates(table, columns)

    named = [naming.split_units(label) for label in labels]
    dated = [values is not None and values.dtype.kind in "mM" for values in (down, across)]
    names = _axis_names([name for name, _ in named], dated, dims, time)
    coords = {
        name: (name, values, attrs)
        for name, values, (_, attrs) in zip(names, (down, across), named, strict=True)
        if values is not None
    }
    if len(matrix) == len(table.body):
        first = len(columns) - matrix.shape[1]
        coords[SOURCE_ROW] = (names[0], np.arange(len(matrix)), {})
        coords[SOURCE_COLUMN] = (names[1], np.arange(first, len(columns)), {})
    units = set(table.units[1:]) - {""}
    return xr.Dataset(
        {"u": (names, matrix, {"units": units.pop()} if len(units) == 1 else {})}, coords
    )


def _take_coordinates(
    table: Table, columns: list[np.ndarray]
) -> tuple[np.ndarray | None, np.ndarray | None, list[str], np.ndarray]:
    """The coordinates down and across, where the table has them, their labels, and the values."""
    first, matrix = columns[0], np.stack(columns[1:], axis=1)
    if not table.header:
        if _is_grid(matrix[0]) and _is_grid(first[1:]):
            return first[1:], matrix[0], ["", ""], matrix[1:]
        if first.dtype.kind in "mM":
            return first, None, ["", ""], matrix
        return None, None, ["", ""], table.with_gaps(np.c_[first, matrix])
    corner, *second = _corner(table.header[0])
    across, label = _header_coordinate(table)
    if across is None and _are_alike(table.header[:2]):  # `x1, x2...` has no corner
        return None, None, ["", label], table.with_gaps(np.c_[first, matrix])
    if across is not None and not is_label(corner) and not is_monotonic(across):
        # No header after all, but a row of values of which the first is missing.
        rows = table.with_gaps(np.c_[first, matrix])
        return None, None, ["", ""], np.r_[[np.r_[np.nan, across]], rows]
    if corner and table.units and table.units[0]:
        corner += f" [{table.units[0]}]"
    corner = corner if is_label(corner) else ""
    return first, across, [corner, "".join(second) or label], matrix


def _are_alike(cells: Sequence[str]) -> bool:
    matches = [_LABELLED.fullmatch(cell) for cell in cells]
    return len({match[1] if match else None for match in matches}) == 1 and all(matches)


def _corner(cell: str) -> list[str]:
    """`t\\x` and `t/x` name both axes; `t/s` and `t [m/s]` name one."""
    parts = [part.strip() for part in re.split(r"[\\/|](?![^(\[]*[)\]])", cell, maxsplit=1)]
    if len(parts) == 2 and "\\" not in cell and not naming.is_axis(parts[1]):
        return [f"{parts[0]} [{parts[1]}]"]
    return parts


def _header_coordinate(table: Table) -> tuple[np.ndarray | None, str]:
    """The coordinate in the first row, None if it only numbers the columns, and its label."""
    cells, label = table.header[1:], ""
    matches = [match for cell in cells if (match := _LABELLED.fullmatch(cell))]
    if len(matches) == len(cells) and not all(map(is_value, cells)):
        prefix, _, units = matches[0].groups()
        label = prefix if naming.is_axis(prefix) else ""
        numbers = [match[2] for match in matches]
        if prefix and "=" not in cells[0] and not units and all(map(str.isdigit, numbers)):
            return None, label
        cells, label = numbers, f"{label}[{units}]" if units else label
    entries = pd.Series(cells, index=range(2, len(cells) + 2))
    return parse_cells(entries, "the header", table.decimal, "cell"), label


def _is_grid(values: np.ndarray) -> bool:
    """Whether the first row or column of a matrix of plain numbers is a coordinate."""
    if values.dtype.kind not in "iuf" or len(values) < 3 or not is_monotonic(values):
        return False
    return find_lattice(np.sort(values).astype(float))[1] is not None


def _axis_names(
    names: list[str], dated: list[bool], dims: Sequence[str] | None, time: str | None
) -> list[str]:
    """The axis down the rows and the one across the columns."""
    timed = [
        is_date or bool(name and (name == time or naming.time_rank(name)))
        for name, is_date in zip(names, dated, strict=True)
    ]
    spatial = [bool(name) and (naming.is_space(name) or time == "t") for name in names]
    settled = any(timed) or any(spatial) or all(names)
    if dims and not settled:
        if len(dims) != 2:
            raise InputError(f"A wide table has two axes, but `dims` names {listed(dims)}.")
        return list(dims)
    if not settled:
        raise InputError(
            "The table does not say which axis is time: write t or x in its corner cell, or give "
            '`dims="t,x"` if time runs down the rows and `dims="x,t"` if it runs across.'
        )
    clock = timed.index(True) if any(timed) else int(spatial[0])
    return [name or ("t" if index == clock else "x") for index, name in enumerate(names)]
