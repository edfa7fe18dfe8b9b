"""The Python API's `repair`: sift's cleaner alone, with the outcome in the user's own layout."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, Unpack, overload

import numpy as np
import xarray as xr

from pdesift.api.inputs import Source, opened
from pdesift.core.errors import InputError
from pdesift.core.storage import PathLike
from pdesift.reading.fields.run_plan import plan_runs
from pdesift.reading.fields.values import FILL_ATTRS, load
from pdesift.reading.notes import as_attrs, notes_of
from pdesift.reading.options import ReadOptions, as_list
from pdesift.reading.to_runs import as_runs
from pdesift.stages import denoise

# These describe stored values. Repaired ones are plain floats, with NaN for what is missing.
_STORAGE_ATTRS = (*FILL_ATTRS, "scale_factor", "add_offset")


Data = TypeVar("Data", xr.DataArray, xr.Dataset)


class Repaired(NamedTuple, Generic[Data]):
    """DataArrays for a DataArray; otherwise Datasets of the variables that were examined."""

    cleaned: Data
    # True where a cell was refilled.
    mask: Data


@overload
def repair(data: xr.DataArray, **reading: Unpack[ReadOptions]) -> Repaired[xr.DataArray]: ...
@overload
def repair(data: xr.Dataset | PathLike, **reading: Unpack[ReadOptions]) -> Repaired[xr.Dataset]: ...
def repair(data: Source, **reading: Unpack[ReadOptions]) -> Repaired[Any]:
    """Find outliers and small gaps, and refill only those cells: `cleaned, mask = repair(data)`.

    Both have the names, axis order and coordinates of `data`. Cells that cannot be restored are
    NaN. `cleaned.attrs["notes"]` says what was assumed. The options are those of `discover`.
    """
    if isinstance(data, list | tuple):
        raise InputError("`repair` takes one DataArray, Dataset or file: call it once for each.")
    given = opened(data, **reading)
    var, time = as_list(reading.get("var")), reading.get("time")
    single = isinstance(given, xr.DataArray)
    dataset = given
    if single:
        usable = isinstance(given.name, str) and given.name not in given.coords
        dataset = given.to_dataset(name=given.name if usable else "u")
    runs = [denoise(run, "repair") for run in as_runs(dataset, var=var, time=time, whole=True)]
    values: dict[str, np.ndarray] = {}
    marks: dict[str, np.ndarray] = {}
    for name, cells, tidy, mark in _stored_cells(dataset, runs, var, time):
        stored = dataset[name]
        values.setdefault(name, np.full(stored.shape, np.nan, tidy.dtype)).flat[cells] = tidy
        marks.setdefault(name, np.zeros(stored.shape, bool)).flat[cells] = mark

    cleaned = dataset[list(values)].copy(data=values).drop_encoding()
    for variable in cleaned.data_vars.values():
        variable.attrs = {k: v for k, v in variable.attrs.items() if k not in _STORAGE_ATTRS}
    mask = xr.Dataset({n: (dataset[n].dims, m) for n, m in marks.items()}, cleaned.coords)
    remarks = as_attrs(note for run in runs for note in notes_of(run))
    if not single:
        return Repaired(cleaned.assign_attrs(remarks), mask)
    (name,) = values
    field = cleaned[name].rename(given.name).assign_attrs(remarks)
    return Repaired(field, mask[name].rename(given.name))


def _stored_cells(
    dataset: xr.Dataset, runs: Sequence[xr.Dataset], var: Sequence[str] | None, time: str | None
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Per run and field: a stored variable's name, flat indices into it, their values and marks.

    Tidying may transpose, sort, split and pad. Sending each cell's serial number the same way
    shows where every tidy cell came from.
    """
    masks = plan_runs(dataset, var, time)[0].masks
    names = [str(n) for n, v in dataset.data_vars.items() if v.ndim > 1 and n not in masks]
    starts = np.cumsum([0, *(dataset[name].size for name in names)])
    serials = dataset.assign(
        {
            name: (dataset[name].dims, np.arange(start, end).reshape(dataset[name].shape))
            for name, start, end in zip(names, starts, starts[1:], strict=False)
        }
    )
    for source, run in zip(plan_runs(serials, var, time), runs, strict=True):
        for field, member in source.members.items():
            if field in run and member.variable.ndim == len(source.axes):
                serial = load(field, member.variable, source.axes)
                stored = np.isfinite(serial)
                cells = serial[stored].astype(int)
                index = np.searchsorted(starts, cells[0], side="right") - 1
                tidy, mark = run[field].values[stored], run[f"{field}_repaired"].values[stored]
                yield names[index], cells - starts[index], tidy, mark
