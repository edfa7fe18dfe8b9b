"""The Python API's `repair`: sift's cleaner alone, with the outcome in the user's own layout."""

import os
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar, Unpack, overload

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.api.inputs import Source, opened
from pdesift.api.repairing.chunks import in_chunks, needs_chunks
from pdesift.api.repairing.stored import at_once
from pdesift.core.errors import InputError
from pdesift.core.storage import PathLike
from pdesift.reading.axes.in_datasets import variables_of
from pdesift.reading.fields.among_variables import as_dataset
from pdesift.reading.fields.roles import main_field
from pdesift.reading.fields.scalars import scalars_among
from pdesift.reading.formats.cf import decoded_attrs
from pdesift.reading.notes import as_attrs
from pdesift.reading.options import PHYSICS, ReadOptions
from pdesift.reading.tables.data_frames import from_data_frame
from pdesift.reading.tables.table import SOURCE_COLUMN, SOURCE_ROW
from pdesift.reading.to_runs import as_one_dataset, tidy_runs

Layout = TypeVar("Layout", xr.DataArray, xr.Dataset, pd.DataFrame)


class Repaired(NamedTuple, Generic[Layout]):
    """DataArrays for a DataArray, DataFrames for a DataFrame, and otherwise Datasets."""

    cleaned: Layout
    # True where a cell was refilled. A Dataset has only the variables that were examined.
    mask: Layout


@overload
def repair(data: xr.DataArray, **reading: Unpack[ReadOptions]) -> Repaired[xr.DataArray]: ...
@overload
def repair(
    data: xr.Dataset | PathLike | Sequence[PathLike], **reading: Unpack[ReadOptions]
) -> Repaired[xr.Dataset]: ...
@overload
def repair(data: pd.DataFrame, **reading: Unpack[ReadOptions]) -> Repaired[pd.DataFrame]: ...
def repair(data: Source | Sequence[PathLike], **reading: Unpack[ReadOptions]) -> Repaired[Any]:
    """Find outliers and small gaps, and refill only those cells: `cleaned, mask = repair(data)`.

    Both have the names, axis order and coordinates of `data`, or a DataFrame's index and columns.
    Cells that cannot be restored are NaN. `cleaned.attrs["notes"]` says what was assumed. The
    options are those of `discover`. For data that Dask holds, or that is too large to load, both
    are Dask arrays, which are repaired chunk by chunk when they are computed or saved.
    """
    if idle := [name for name in PHYSICS if reading.get(name) is not None]:
        raise InputError(f"`{idle[0]}` has no bearing on a repair: leave it out.")
    datasets = opened(data, reading)
    listed_arrays = isinstance(data, list | tuple) and not all(
        isinstance(d, str | os.PathLike) for d in data
    )
    if len(datasets) != 1 or listed_arrays:
        raise InputError("`repair` takes one array or table, or the files of one run, at a time.")
    (dataset,) = datasets
    if reading.get("average"):
        if isinstance(data, pd.DataFrame):
            raise InputError("`repair` keeps the rows of a DataFrame, so it cannot `average` them.")
        own = scalars_among(variables_of(dataset))
        averages = as_one_dataset(tidy_runs([dataset], reading, True, own or None))
        dataset, reading = averages.assign_attrs(dataset.attrs | averages.attrs), {}
    values, marks, notes = (in_chunks if needs_chunks(dataset) else at_once)(dataset, reading)
    remarks = as_attrs(notes)
    cleaned, mask = _with_values(dataset, values, marks)

    if isinstance(data, pd.DataFrame):
        frame, flags = _in_data_frame(data, cleaned, mask)
        frame.attrs = data.attrs | remarks
        return Repaired(frame, flags)
    if isinstance(data, xr.DataArray | xr.Dataset) and SOURCE_ROW in dataset.coords:
        cleaned, mask = _unflattened(as_dataset(data), cleaned, mask, reading)
    cleaned, mask = (
        d.drop_vars([SOURCE_ROW, SOURCE_COLUMN], errors="ignore") for d in (cleaned, mask)
    )
    if not isinstance(data, xr.DataArray):
        return Repaired(cleaned.assign_attrs(remarks), mask)
    (name,) = values
    return Repaired(
        cleaned[name].rename(data.name).assign_attrs(remarks), mask[name].rename(data.name)
    )


def _with_values(
    data: xr.Dataset, values: dict[str, np.ndarray], marks: dict[str, np.ndarray]
) -> tuple[xr.Dataset, xr.Dataset]:
    """`data` with these values, its other variables untouched, and the marks on the same axes."""
    changed = {}
    for name, array in values.items():
        place = {key: value for key, value in data[name].encoding.items() if key == SOURCE_COLUMN}
        changed[name] = xr.Variable(
            data[name].dims, array, decoded_attrs(data.variables[name]), place
        )
    mask = xr.Dataset({n: (data[n].dims, m) for n, m in marks.items()}, data[list(marks)].coords)
    return data.assign(changed), mask


def _spread_like(coordinate: xr.DataArray, field: xr.DataArray) -> np.ndarray:
    """The coordinate's value at each cell of the flattened field."""
    return coordinate.variable.set_dims(field.sizes).values.ravel()


def _by_row(given: np.ndarray, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A copy of `given` with the values in the rows that they came from. A row may be NaN."""
    known = ~np.isnan(rows)
    merged = given.astype(np.result_type(given, values))
    merged[rows[known].astype(int)] = values[known]
    return merged


def _unflattened(
    given: xr.Dataset, cleaned: xr.Dataset, mask: xr.Dataset, reading: ReadOptions
) -> tuple[xr.Dataset, xr.Dataset]:
    """Back on the dimensions of data that was taken as a long table."""
    sizes = given[main_field(given, reading)].sizes
    values: dict[str, np.ndarray] = {}
    marks: dict[str, np.ndarray] = {}
    for name in map(str, mask):
        if given[name].ndim == len(sizes):
            flat = given[name].transpose(*sizes).values.ravel()
            rows = _spread_like(cleaned[SOURCE_ROW], cleaned[name])
            for store, before, after in (
                (values, flat, cleaned),
                (marks, np.zeros(len(flat), bool), mask),
            ):
                merged = _by_row(before, rows, after[name].values.ravel()).reshape(
                    list(sizes.values())
                )
                store[name] = xr.Variable(list(sizes), merged).transpose(*given[name].dims).values
    return _with_values(given, values, marks)


def _in_data_frame(
    given: pd.DataFrame, cleaned: xr.Dataset, mask: xr.Dataset
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both with the index and columns of `given`. Rows that were not used stay as they are."""
    table = from_data_frame(given)
    levels = table.body.shape[1] - given.shape[1]
    frame, flags = given.copy(), pd.DataFrame(False, given.index, given.columns)
    for name in map(str, mask):
        if SOURCE_COLUMN not in cleaned[name].encoding:
            continue
        across = cleaned.coords.get(SOURCE_COLUMN, xr.DataArray(0))
        rows, places = (_spread_like(c, cleaned[name]) for c in (cleaned[SOURCE_ROW], across))
        for place, cells in pd.Series(places).groupby(places).indices.items():
            column = cleaned[name].encoding[SOURCE_COLUMN][int(place)]
            if column >= levels:
                before, unmarked = (
                    np.asarray(table.column(column, name)),
                    np.zeros(len(given), bool),
                )
                after, marks = (data[name].values.ravel()[cells] for data in (cleaned, mask))
                frame.isetitem(column - levels, _by_row(before, rows[cells], after))
                flags.isetitem(column - levels, _by_row(unmarked, rows[cells], marks))
    return frame, flags
