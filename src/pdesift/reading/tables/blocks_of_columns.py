"""Find the columns of a wide table that together hold one field."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pdesift.reading import naming
from pdesift.reading.missing_values import tested_names
from pdesift.reading.options import (
    ReadOptions,
    axis_names,
    error_names,
    placed_axes,
    variable_names,
)
from pdesift.reading.tables.cells import is_value
from pdesift.reading.tables.columns import is_counter
from pdesift.reading.tables.labels import Label, parse_label
from pdesift.reading.tables.table import Table

# For each field, the labels of its columns by their index.
Blocks = dict[str, dict[int, Label]]


def find_blocks(table: Table, options: ReadOptions) -> Blocks:
    """None at all if the table is long."""
    blocks = _labelled_blocks(table, options)
    if not blocks:
        return _named_sensors(table, options)
    # Numbered sensors may stand among named ones, as `coords` shows.
    if all(label.only_counts for block in blocks.values() for label in block.values()):
        for points in (options.get("coords") or {}).values():
            named = _named_sensors(table, options)
            if named and (
                isinstance(points, Mapping) or np.size(np.asarray(points)) == len(named["u"])
            ):
                return named
    return blocks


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
        if name
        and name not in (time, *error_names(options), *tested_names(options))
        and naming.time_rank(name) in (0, 3 * (index > 0))
        if (values := table.column(index, name)) is not None and values.dtype.kind in "iufc"
        if not is_counter(name, values)
    }
    return {"u": sensors} if len(sensors) > 2 else {}
