"""Find the axes of a table that has a column per place or per time."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_bare_matrices import coordinate_margins
from pdesift.reading.axes.in_long_tables import best_clock
from pdesift.reading.axes.time_and_space import Variables, is_monotonic
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.missing_values import tested_names
from pdesift.reading.notes import listed
from pdesift.reading.options import (
    ReadOptions,
    axis_names,
    error_names,
    placed_axes,
    variable_names,
)
from pdesift.reading.tables.blocks_of_columns import Blocks, find_blocks
from pdesift.reading.tables.cells import is_label, is_value, parse_cells
from pdesift.reading.tables.columns import is_counter, named_columns
from pdesift.reading.tables.labels import Label
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW, Table

# The dimensions, for as long as the coordinates along them have not taken their place.
ROW, COLUMN = "row", "column"


def wide_dataset(table: Table, options: ReadOptions, notes: list[str]) -> xr.Dataset | None:
    """The table on `ROW` and `COLUMN`, with the coordinates along each; None if it is long.

    The attributes `down` and `across` hold those coordinates by name, which may be empty.
    """
    if not table.header:
        return _bare(table, notes) if _is_bare_matrix(table, options) else None
    blocks = find_blocks(table, options)
    if not blocks:
        return None
    wanted = [name for name in variable_names(options) if name in blocks]
    main = max(wanted or blocks, key=lambda name: len(blocks[name]))
    points = [label.points for label in blocks[main].values()]
    fitting = {n: b for n, b in blocks.items() if [label.points for label in b.values()] == points}
    if unfit := [name for name in blocks if name not in fitting]:
        notes.append(f"Left out {listed(unfit)}, measured at other places than {main}.")
    across = _header_coordinates(table, blocks[main], notes)
    corner, first = table.header[0], next(iter(across.values())).values
    cornerless = (
        min(blocks[main]) == 1 and len(blocks) == 1 and not table.fields and not is_label(corner)
    )
    if cornerless and is_value(table.header[1]) and not is_monotonic(first):
        # No header after all, but a row of values of which the first is missing.
        rows = table.with_gaps(_matrix(table, range(table.body.shape[1])))
        return _dataset(
            {"u": xr.Variable((ROW, COLUMN), np.r_[[np.r_[np.nan, first]], rows])}, {}, {}
        )

    columns, second_name = _row_columns(table, blocks, options, notes)
    if second_name and len(across) == 1:
        name, attrs = naming.split_units(second_name)
        (coordinate,) = across.values()
        across = {name: xr.Variable(COLUMN, coordinate.values, coordinate.attrs | attrs)}
    down = _row_axes(columns, options)
    variables = {}
    for name, block in fitting.items():
        units = {label.units or "".join(table.units[i : i + 1]) for i, label in block.items()} - {
            ""
        }
        matrix = _matrix(table, block) if columns else table.with_gaps(_matrix(table, block))
        attrs = {"units": units.pop()} if len(units) == 1 else {}
        variables[name] = xr.Variable((ROW, COLUMN), matrix, attrs, {SOURCE_COLUMN: list(block)})
    rest = {name: column for name, column in columns.items() if name not in down}
    inputs = {
        n: c
        for n, c in rest.items()
        if c.dtype.kind in "biuf"
        and not (is_counter(n, c.values) or naming.is_run(n) or naming.is_clock(n))
    }
    data = _dataset(inputs | variables, down, across)
    data = data.assign_coords({name: column for name, column in rest.items() if name not in inputs})
    placed = np.logical_and.reduce([pd.notna(column.values) for column in down.values()])
    if not placed.all():
        notes.append(f"Left out {np.count_nonzero(~placed)} rows that lack a coordinate.")
        data = data.isel({ROW: placed}).assign_attrs(down={n: c[placed] for n, c in down.items()})
    return data


def _dataset(variables: Variables, down: Variables, across: Variables) -> xr.Dataset:
    sizes = next(v for v in variables.values() if v.ndim == 2).sizes
    sources = {
        SOURCE_ROW: (ROW, np.arange(sizes[ROW])),
        SOURCE_COLUMN: (COLUMN, np.arange(sizes[COLUMN])),
    }
    data = xr.Dataset(variables, sources)
    return data.assign_attrs(down=dict(down), across=dict(across))


def _header_coordinates(
    table: Table, block: dict[int, Label], notes: list[str]
) -> dict[str, xr.Variable]:
    labels = list(block.values())
    first = labels[0]
    if all(label.only_counts for label in labels):
        names = [naming.split_units(table.header[index])[0] for index in block]
        attrs = {"role": "label", "labels": names}
        return {first.axes[0]: xr.Variable(COLUMN, np.arange(len(labels)), attrs)}
    kinds = [(label.axes, ("",) if label.only_counts else label.axis_units) for label in labels]
    if len(set(kinds)) > 1:
        odd = next(index for index, kind in zip(block, kinds, strict=True) if kind != kinds[0])
        raise InputError(
            f"The columns {table.header[min(block)]!r} and {table.header[odd]!r} give their "
            "positions in different ways: write them all in one unit."
        )
    coordinates = {}
    for place, (axis, units) in enumerate(zip(*kinds[0], strict=True)):
        cells = pd.Series([label.points[place] for label in labels], [i + 1 for i in block])
        points = parse_cells(cells, "the header", table.decimal, "cell")
        coordinates[axis] = xr.Variable(COLUMN, points, {"units": units} if units else {})
    if first.field and not table.fields:
        span = " to ".join(", ".join(label.points) for label in (first, labels[-1]))
        notes.append(f"Took the header's numbers as coordinates, from {span}.")
    # COMSOL repeats its parameters in every label.
    return {a: c for a, c in coordinates.items() if len(np.unique(c.values)) > 1} or coordinates


def _row_columns(
    table: Table, blocks: Blocks, options: ReadOptions, notes: list[str]
) -> tuple[dict[str, xr.Variable], str]:
    """The columns beside the blocks, and the name that the corner cell gives the other axis."""
    taken = {index for block in blocks.values() for index in block}
    rest = [index for index in range(len(table.header)) if index not in taken]
    if is_value(table.header[min(taken)]) and (
        odd := [i for i in rest if min(taken) < i < max(taken)]
    ):
        raise InputError(
            f"Cannot read {table.header[odd[0]]!r} in cell {odd[0] + 1} of the header: correct it."
        )
    named = [*variable_names(options), *axis_names(options), options.get("time")]
    named += error_names(options) + tested_names(options)
    names = {index: naming.split_units(table.header[index])[0] for index in rest}
    unused = [
        i
        for i, n in names.items()
        if i > min(taken) and n not in named and not naming.is_clock(n) and not naming.is_run(n)
    ]
    if filled := [names[index] for index in unused if table.body.iloc[:, index].notna().any()]:
        notes.append(f"Left out the columns {listed(filled)}.")
    rest = [i for i in rest if i not in unused and table.body.iloc[:, i].notna().any()]
    if not rest:
        return {}, ""
    corner, *second = _corner(table.header[rest[-1]])
    header = [*(table.header[index] for index in rest[:-1]), corner if is_label(corner) else ""]
    axes = [*axis_names(options), options.get("time") or ""]
    return named_columns(table.only(rest, header), axes, notes), "".join(second)


def _row_axes(columns: Variables, options: ReadOptions) -> dict[str, xr.Variable]:
    """The coordinates down the rows: time, or else the positions, or else the corner's column."""
    numbers = {name: column for name, column in columns.items() if column.dtype.kind in "iufmM"}
    distinct = {name: len(pd.unique(column.values)) for name, column in numbers.items()}
    varying = {name: column for name, column in numbers.items() if distinct[name] > 1}
    clock = best_clock(varying, options.get("time"), distinct.__getitem__)
    space = [
        n for n in varying if n not in clock and (naming.is_space(n) or n in axis_names(options))
    ]
    if clock and distinct[clock[0]] > numbers[clock[0]].size / 2:
        space = []
    names = clock + space or list(numbers)[-1:]
    return {"" if n == "unnamed" or naming.is_anonymous(n) else n: numbers[n] for n in names}


def _corner(cell: str) -> list[str]:
    """`t\\x` and `t/x` name both axes; `t/s` and `t [m/s]` name one."""
    parts = [part.strip() for part in re.split(r"[\\/|](?![^(\[]*[)\]])", cell, maxsplit=1)]
    if len(parts) == 2 and "\\" not in cell and not naming.is_axis(parts[1]):
        return [f"{parts[0]} [{parts[1]}]"]
    if len(parts) == 2 and naming.time_rank(parts[0]) and naming.time_rank(parts[1]):
        return [cell]  # `Date/Time`
    return parts


def _matrix(table: Table, indices: Iterable[int]) -> np.ndarray:
    columns = []
    for index in indices:
        column = table.column(index, str(index + 1))
        if column is None or column.dtype.kind in "mM":
            raise InputError(
                f"Column {index + 1} holds text such as {str(table.body.iloc[0, index])!r}: a wide "
                "table needs coordinates in its first row and column, and numbers elsewhere."
            )
        columns.append(column)
    return np.stack(columns, axis=1)


def _is_bare_matrix(table: Table, options: ReadOptions) -> bool:
    """A narrow one could be a long table, whose coordinates recur and need no options."""
    if table.body.shape[1] >= LONG_AXIS:
        return True
    recurring = table.body.iloc[:, :2].apply(lambda cells: cells.duplicated().mean() > 0.5).all()
    return table.body.shape[1] > 2 and bool(placed_axes(options)) and not recurring


def _bare(table: Table, notes: list[str]) -> xr.Dataset:
    count, first = table.body.shape[1], table.column(0, "1")
    dated = first is not None and first.dtype.kind in "mM"
    matrix = _matrix(table, range(int(dated), count))
    has_column, has_row = (False, False) if dated else coordinate_margins(matrix)
    down, across = {"": xr.Variable(ROW, first)} if dated else {}, {}
    if has_column:
        down = {"": xr.Variable(ROW, matrix[int(has_row) :, 0].real)}
        notes.append("Took the first column as coordinates, not as values.")
    if has_row:
        across = {"": xr.Variable(COLUMN, matrix[0, int(has_column) :].real)}
        notes.append("Took the first row as coordinates, not as values.")
    matrix = (matrix if down else table.with_gaps(matrix))[int(has_row) :, int(has_column) :]
    columns = list(range(count - matrix.shape[1], count))
    data = _dataset(
        {"u": xr.Variable((ROW, COLUMN), matrix, {}, {SOURCE_COLUMN: columns})}, down, across
    )
    return data.assign_coords({SOURCE_ROW: data[SOURCE_ROW] + has_row})
