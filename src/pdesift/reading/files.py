"""Read a user's file as a Dataset with named dimensions."""

from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

import xarray as xr

from pdesift.core.storage import PathLike
from pdesift.reading import limits, naming
from pdesift.reading.arranging import with_options
from pdesift.reading.axes.in_datasets import variables_of
from pdesift.reading.axes.stated import stored_steps
from pdesift.reading.axes.time_and_space import Variables, find_time
from pdesift.reading.fields.among_arrays import from_arrays
from pdesift.reading.fields.among_tables import from_sheets
from pdesift.reading.fields.masks import may_be_mask
from pdesift.reading.fields.roles import is_error, main_field
from pdesift.reading.fields.run_plan import axes_of
from pdesift.reading.formats import opening
from pdesift.reading.notes import as_attrs, listed
from pdesift.reading.options import ReadOptions, check_names, variable_names
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW
from pdesift.reading.to_runs import as_one_dataset, tidy_runs


def read(path: PathLike, **options: Unpack[ReadOptions]) -> xr.Dataset:
    """The fields in a file, ready for `discover`; `attrs["notes"]` says what was chosen.

    The options are those of `ReadOptions`. Data past `limits.MAX_VALUES` is left on disk, to be
    read in pieces.
    """
    data = open_file(path, options)
    if options.get("errors") is not None:
        return as_one_dataset(tidy_runs([data], options, whole=True))
    narrowed = _narrowed(data, options).drop_vars([SOURCE_ROW, SOURCE_COLUMN], errors="ignore")
    narrowed.set_close(data.close)
    return narrowed


def open_file(path: PathLike, options: ReadOptions) -> xr.Dataset:
    """The fields in a file and all that lies on their axes, arranged as `arranged` would."""
    check_names(options)
    path = Path(path)
    form = opening.format_of(path)
    notes: list[str] = []
    with ExitStack() as stack:
        if opening.holds_tables(form):
            arrays: Variables = {}
            data = from_sheets(opening.open_tables(path, form, notes), options, notes)
        else:
            arrays = opening.open_arrays(path, form, stack)
            with opening.reading(path, form):
                data = from_arrays(arrays, options, notes)
        data = with_options(data, stored_steps(arrays), options, notes)
        summary = _mark_time(data, options)
        if sum(variable.size for variable in data.variables.values()) <= limits.MAX_VALUES:
            with opening.reading(path, form):
                data.load()
        else:
            data.set_close(stack.pop_all().close)
    data.attrs = as_attrs([f"{path.name}: {summary}", *notes])
    return data


def _narrowed(data: xr.Dataset, options: ReadOptions) -> xr.Dataset:
    """The variables asked for, and their errors. Masks stay as coordinates, for `as_runs`."""
    if not (var := variable_names(options)):
        return data.copy()
    chosen = naming.choose(var, [str(name) for name in data.data_vars])
    rest = {n: v for n, v in variables_of(data).items() if n in data.data_vars and n not in chosen}
    errors = [n for n, v in rest.items() if is_error(v) and n.removesuffix("_error") in chosen]
    return data.set_coords([n for n, v in rest.items() if may_be_mask(n, v)])[chosen + errors]


def _mark_time(data: xr.Dataset, options: ReadOptions) -> str:
    """Mark the axis that is time, and sum up what was read."""
    main = main_field(data, options)
    axes = axes_of(data, main)
    time = find_time(axes, variables_of(data), options.get("time"))
    if time in data.coords:
        data.variables[time].attrs["axis"] = "T"
    if axes[0] in data.dims:
        where = "on the axes " + ", ".join(f"{a} ({data.sizes[a]} points)" for a in axes)
    else:
        where = f"at {data[main].size} scattered points in {listed(axes)}"
    clock = "" if naming.time_rank(time) > 3 else f"; time is {time}"
    return f"read {listed(_narrowed(data, options).data_vars)} {where}{clock}."
