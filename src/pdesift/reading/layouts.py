"""Tell a long table (a column per coordinate and field) from a wide one (a matrix)."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes import is_monotonic
from pdesift.reading.cells import is_value, parse_cells
from pdesift.reading.lattice import find_lattice
from pdesift.reading.limits import MIN_POINTS
from pdesift.reading.long_tables import from_columns
from pdesift.reading.notes import listed
from pdesift.reading.tables import Table

# A header cell such as `x=0.5`, `x_0.5`, `0.5 mm` or `sensor3`.
_LABELLED = re.compile(r"([^\W\d_]*)[\s=_:]*([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*([^\W\d_]*)")
_UNNAMED_FIELDS = ("u", "v", "w")


def from_table(
    table: Table,
    var: Sequence[str] | None,
    dims: Sequence[str] | None,
    time: str | None,
    notes: list[str],
) -> xr.Dataset:
    if is_wide(table):
        return _from_matrix(table, dims, time)
    if not table.header and not dims:
        raise InputError(
            "The table has no header: add one, or name its leading coordinate columns with "
            "--dims, such as --dims t,x."
        )
    return from_columns(named_columns(table, dims or [], notes), var, dims, time, notes)


def is_wide(table: Table) -> bool:
    if not table.header:
        return table.body.shape[1] >= MIN_POINTS
    labels = table.header[1:]
    if len(labels) > 1 and sum(map(is_value, labels)) > len(labels) / 2:
        return True
    return len(labels) >= MIN_POINTS and all(map(_LABELLED.fullmatch, labels))


def named_columns(table: Table, leading: Sequence[str], notes: list[str]) -> dict[str, xr.Variable]:
    """The columns of numbers or times. Without a header, `leading` names the first of them."""
    count = table.body.shape[1]
    labels = table.header or [*leading, *_UNNAMED_FIELDS, *(f"u{i}" for i in range(4, count + 1))]
    columns: dict[str, xr.Variable] = {}
    for index, label in enumerate(labels[:count]):
        name, attrs = naming.split_units(label or "unnamed")
        if table.units and table.units[index] not in ("", "-"):
            attrs["units"] = table.units[index]
        if name in columns and label:
            raise InputError(f"Two columns are named {name!r}: rename one of them.")
        values = table.column(index, name)
        if values is None and naming.is_run(name):
            values = pd.factorize(table.body.iloc[:, index])[0]
        if values is None:
            notes.append(f"Left out the column {name}, which holds text.")
        else:
            columns[name] = xr.Variable("row", _compact_dates(name, values), attrs)
    kinds = {column.dtype.kind: name for name, column in columns.items()}
    if "M" in kinds and "m" in kinds and _are_days(days := columns[kinds["M"]].values):
        columns[kinds["m"]] = xr.Variable("row", days + columns[kinds["m"]].values)
        del columns[kinds["M"]]
    if not columns:
        raise InputError("The table has no column of numbers: check the export.")
    return columns


def _are_days(dates: np.ndarray) -> bool:
    return bool(np.all((dates == dates.astype("datetime64[D]")) | np.isnat(dates)))


def _compact_dates(name: str, values: np.ndarray) -> np.ndarray:
    """Dates written as whole numbers, 20240131, must not be taken for a count."""
    if values.dtype.kind == "i" and name.lower() == "date":
        dates = pd.to_datetime(values.astype(str), format="%Y%m%d", errors="coerce")
        if values.min() > 10_000_000 and not dates.hasnans:
            return dates.to_numpy()
    return values


def _from_matrix(table: Table, dims: Sequence[str] | None, time: str | None) -> xr.Dataset:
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
    down: np.ndarray | None = columns[0]
    across: np.ndarray | None = None
    matrix = np.stack(columns[1:], axis=1)
    labels = ["", ""]
    if table.header:
        labels[0], *second = _corner(table.header[0])
        across, label = _header_coordinate(table)
        labels[1] = "".join(second) or label
        if labels[0] and table.units and table.units[0]:
            labels[0] += f" [{table.units[0]}]"
        if across is None and _are_alike(table.header[:2]):  # `x1, x2...` has no corner
            down, matrix, labels[0] = None, np.stack(columns, axis=1), ""
    elif _is_grid(matrix[0]) and _is_grid(columns[0][1:]):
        down, across, matrix = columns[0][1:], matrix[0], matrix[1:]
    elif columns[0].dtype.kind not in "mM":
        down, matrix = None, np.stack(columns, axis=1)

    named = [naming.split_units(label) for label in labels]
    dated = [values is not None and values.dtype.kind in "mM" for values in (down, across)]
    names = _axis_names([name for name, _ in named], dated, dims, time)
    coords = {
        name: (name, values, attrs)
        for name, values, (_, attrs) in zip(names, (down, across), named, strict=True)
        if values is not None
    }
    units = set(table.units[1:]) - {""}
    return xr.Dataset(
        {"u": (names, matrix, {"units": units.pop()} if len(units) == 1 else {})}, coords
    )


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
            raise InputError(f"A wide table has two axes, but --dims names {listed(dims)}.")
        return list(dims)
    if not settled:
        raise InputError(
            "The table does not say which axis is time: write t or x in its corner cell, or give "
            "--dims t,x if time runs down the rows and --dims x,t if it runs across."
        )
    clock = timed.index(True) if any(timed) else int(spatial[0])
    return [name or ("t" if index == clock else "x") for index, name in enumerate(names)]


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
