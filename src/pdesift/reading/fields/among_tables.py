"""Turn the tables of a file into a Dataset, whether they are long or wide."""

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading.axes.in_wide_tables import COLUMN, ROW, wide_dataset
from pdesift.reading.axes.wide_table_names import with_named_axes
from pdesift.reading.fields.among_columns import from_columns
from pdesift.reading.fields.among_variables import as_rows
from pdesift.reading.limits import MIN_VALUES
from pdesift.reading.notes import listed
from pdesift.reading.options import ReadOptions, axis_names, variable_names
from pdesift.reading.tables.columns import named_columns
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW, Table


def from_table(table: Table, options: ReadOptions, notes: list[str]) -> xr.Dataset:
    dims = axis_names(options)
    if (wide := wide_dataset(table, options, notes)) is not None:
        data = with_named_axes(wide, options)
        if ROW not in data.dims and COLUMN not in data.dims:
            return data
        main = next(str(name) for name, variable in data.items() if variable.ndim == 2)
        return as_rows(data, main, options, notes)
    if not table.header and not dims:
        raise InputError(
            "The table has no header: add one, or name its leading coordinate columns with "
            '`dims`, such as `dims="t,x"`.'
        )
    time = options.get("time")
    axes = [*dims, time] if time and table.header else dims
    return from_columns(named_columns(table, axes, notes), options, notes)


def from_sheets(sheets: dict[str, Table], options: ReadOptions, notes: list[str]) -> xr.Dataset:
    """A workbook's one table, or a field from each of several sheets."""
    large = {name: table for name, table in sheets.items() if table.body.size >= MIN_VALUES}
    if len(large) < 2:
        name = next(iter(large or sheets))
        notes += [f"Read the sheet {name}."] * (len(sheets) > 1)
        return from_table(sheets[name], options, notes)
    asked = {name: table for name, table in large.items() if name in variable_names(options)}
    parts = []
    for name, table in (asked or large).items():
        part = from_table(table, options | {"var": None, "errors": None}, notes)
        is_wide = SOURCE_COLUMN in part.coords
        part = part.drop_vars([SOURCE_ROW, SOURCE_COLUMN], errors="ignore")
        parts.append(
            part.rename({next(iter(part)): name}) if len(part) == 1 and (asked or is_wide) else part
        )
    try:
        return xr.merge(parts, join="exact", compat="equals")
    except ValueError as error:
        raise InputError(
            f"The sheets {listed(asked or large)} are not different fields on one grid: choose "
            'one with `var="SHEET"`, or save them as separate files.'
        ) from error
