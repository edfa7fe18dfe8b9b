"""Find the axes of a table that has a column per place or per time."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.in_bare_matrices import coordinate_margins
from pdesift.reading.axes.in_long_tables import best_clock
from pdesift.reading.axes.time_and_space import Variables, is_monotonic, is_temporal
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, axis_names, placed_axes, variable_names
from pdesift.reading.tables.cells import is_label, is_value, parse_cells
from pdesift.reading.tables.columns import is_counter, named_columns
from pdesift.reading.tables.labels import Label, parse_label
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW, Table

# The dimensions, for as long as the coordinates along them have not taken their place.
ROW, COLUMN = "row", "column"
# For each field, the labels of its columns by their index.
Blocks = dict[str, dict[int, Label]]


def wide_dataset(table: Table, options: ReadOptions, notes: list[str]) -> xr.Dataset | None:
    """The table on `ROW` and `COLUMN`, with the coordinates along each; None if it is long.

    The attributes `down` and `across` hold those coordinates by name, which may be empty.
    """
    if not table.header:
        return _bare(table, notes) if _is_bare_matrix(table, options) else None
    blocks = _labelled_blocks(table, options) or _named_sensors(table, options)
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
    return data.assign_coords({name: column for name, column in rest.items() if name not in inputs})


def _dataset(variables: Variables, down: Variables, across: Variables) -> xr.Dataset:
    sizes = next(v for v in variables.values() if v.ndim == 2).sizes
    sources = {
        SOURCE_ROW: (ROW, np.arange(sizes[ROW])),
        SOURCE_COLUMN: (COLUMN, np.arange(sizes[COLUMN])),
    }
    data = xr.Dataset(variables, sources)
    return data.assign_attrs(down=dict(down), across=dict(across))


def _labelled_blocks(table: Table, options: ReadOptions) -> Blocks:
    """The columns whose labels give a position, or number the sensors, by field."""
    blocks: Blocks = defaultdict(dict)
    for index, cell in enumerate(table.header):
        if (label := parse_label(cell)) and (index or not is_value(cell)):
            label = replace(label, field=table.fields[index]) if table.fields else label
            blocks[label.field][index] = label
    counts = {n: all(label.only_counts for label in block.values()) for n, block in blocks.items()}
    blocks = {name: block for name, block in blocks.items() if len(block) >= 2 + counts[name]}
    # A series of columns may start without a number: `Voltage`, `Voltage_1`...
    for name, block in blocks.items():
        if counts[name] and table.header[before := min(block) - 1] == name and before >= 0:
            blocks[name] = {before: block[before + 1]} | block
    labelled = {table.header[index] for block in blocks.values() for index in block}
    stated = any("=" in cell or is_value(cell) for cell in labelled)
    if not stated and (
        labelled & {*variable_names(options), *axis_names(options)} or _is_long(table)
    ):
        return {}
    # `sensor3` and `Voltage_3` say little about the field.
    if (
        len(blocks) == 1
        and counts[name := next(iter(blocks))]
        and name not in variable_names(options)
    ):
        return {"u": blocks[name]}
    return {name or "u": block for name, block in blocks.items()}


def _is_long(table: Table) -> bool:
    """Whether the rows give both a time and a place."""
    names = [naming.split_units(cell)[0] for cell in table.header]
    plain = {i: name for i, name in enumerate(names) if not parse_label(name)}
    clocks = [index for index, name in plain.items() if naming.time_rank(name)]
    if not clocks:
        # A first column of another name may be time, if it recurs.
        unknown = 0 in plain and not naming.is_space(plain[0]) and len(plain) > 1
        return unknown and bool(table.body.iloc[:, 0].duplicated().mean() > 0.5)
    varying = [n for i, n in plain.items() if table.body.iloc[:, i].nunique() > 1]
    keys = clocks + [index for index, name in plain.items() if naming.is_run(name)]
    return (
        any(map(naming.is_surely_space, varying))
        or table.body.iloc[:, keys].duplicated().mean() > 0.5
    )


def _named_sensors(table: Table, options: ReadOptions) -> Blocks:
    """Columns of any names are sensors, if the user places them and the rows do not."""
    names = [naming.split_units(cell)[0] for cell in table.header]
    time = options.get("time")
    if not placed_axes(options) - {"t", time, *names} or _is_long(table):
        return {}
    sensors = {
        index: Label(
            "", naming.split_units(table.header[index])[1].get("units", ""), ("",), (name,), ("#",)
        )
        for index, name in enumerate(names)
        if name and name != time and naming.time_rank(name) in (0, 3 * (index > 0))
        if (values := table.column(index, name)) is not None and values.dtype.kind in "iufc"
        if not is_counter(name, values)
    }
    return {"u": sensors} if len(sensors) > 2 else {}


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
    named = (*variable_names(options), *axis_names(options), options.get("time"))
    names = {index: naming.split_units(table.header[index])[0] for index in rest}
    unused = [
        i for i, n in names.items() if i > min(taken) and n not in named and not naming.is_clock(n)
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


def with_named_axes(data: xr.Dataset, options: ReadOptions) -> xr.Dataset:
    """A result of `wide_dataset` with its axes named. One that pairs with a dimension is it."""
    down, across = data.attrs["down"], data.attrs["across"]
    data, dims = data.drop_attrs(deep=False), axis_names(options)
    if len(down) > 1 or len(across) > 1:
        taken = [*down, *across]
        timed = any(naming.time_rank(name) or is_temporal(c) for name, c in (down | across).items())
        free = [*dims, *([] if timed else ["t"]), *naming.SPACE_LETTERS]
        name = next(n for n in free if n not in taken and n not in map(str.lower, taken))
        return data.assign_coords({key or name: c for key, c in (down | across).items()})
    sides = [next(iter(side.items()), ("", None)) for side in (down, across)]
    dated = [coordinate is not None and is_temporal(coordinate) for _, coordinate in sides]
    names = _axis_names([name for name, _ in sides], dated, dims, options.get("time"))
    if any(naming.is_run(str(name)) for name in data.coords) and down:
        return data.rename({COLUMN: names[1]}).assign_coords(
            {
                n: (d, c.values, c.attrs)
                for n, d, (_, c) in zip(names, (ROW, names[1]), sides, strict=True)
                if c is not None
            }
        )
    coords = {
        n: (n, c.values, c.attrs) for n, (_, c) in zip(names, sides, strict=True) if c is not None
    }
    return data.rename({ROW: names[0], COLUMN: names[1]}).assign_coords(coords)


def _axis_names(
    names: list[str], dated: list[bool], dims: list[str], time: str | None
) -> list[str]:
    """The axis down the rows and the one across the columns."""
    timed = [
        is_date or bool(name and (name == time or naming.time_rank(name)))
        for name, is_date in zip(names, dated, strict=True)
    ]
    if dims:
        if len(dims) != 2:
            raise InputError(f"A wide table has two axes, but `dims` names {listed(dims)}.")
        for side, name, dim, is_time in zip(("rows", "columns"), names, dims, timed, strict=True):
            as_time = dim == time or bool(naming.time_rank(dim))
            if dim != name and (
                is_time and not as_time or as_time and naming.is_surely_space(name)
            ):
                raise InputError(
                    f"The table's {side} are {name or 'times'}, but `dims` makes them {dim}: name "
                    "the axis down the rows first."
                )
        return [
            time if name == time and name else dim for name, dim in zip(names, dims, strict=True)
        ]
    spatial = [bool(name) and (naming.is_space(name) or time == "t") for name in names]
    if not (any(timed) or any(spatial) or all(names)):
        raise InputError(
            "The table does not say which axis is time: write t or x in its corner cell, or give "
            '`dims="t,x"` if time runs down the rows and `dims="x,t"` if it runs across.'
        )
    clock = timed.index(True) if any(timed) else int(spatial[0])
    return [name or ("t" if index == clock else "x") for index, name in enumerate(names)]
