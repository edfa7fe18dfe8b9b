"""Repair the variables of a Dataset, and put each cell back where it is stored."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from pdesift.reading.fields.roles import candidates
from pdesift.reading.fields.run_plan import plan_runs
from pdesift.reading.fields.values import load
from pdesift.reading.notes import notes_of
from pdesift.reading.options import ReadOptions
from pdesift.reading.to_runs import tidy_runs
from pdesift.sift.repair import notes_on
from pdesift.stages import denoise


class Repairs(NamedTuple):
    """By stored variable, arrays of its shape: NumPy's or Dask's."""

    values: dict[str, Any]
    marks: dict[str, Any]
    notes: list[str]


def at_once(dataset: xr.Dataset, reading: ReadOptions) -> Repairs:
    runs = [denoise(run, "repair") for run in tidy_runs([dataset], reading, whole=True)]
    values: dict[str, np.ndarray] = {}
    marks: dict[str, np.ndarray] = {}
    for name, cells, tidy, mark in _stored_cells(dataset, runs, reading):
        if name not in values:
            values[name] = np.full(dataset[name].shape, np.nan, tidy.dtype)
            marks[name] = np.zeros(dataset[name].shape, bool)
        values[name].reshape(-1)[cells], marks[name].reshape(-1)[cells] = tidy, mark
    return Repairs(values, marks, [*(n for run in runs for n in notes_of(run)), *notes_on(runs)])


def _stored_cells(
    dataset: xr.Dataset, runs: Sequence[xr.Dataset], reading: ReadOptions
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Per run and field: a stored variable's name, flat indices into it, their values and marks.

    Tidying may transpose, sort, split and pad. Sending each cell's serial number the same way
    shows where every tidy cell came from.
    """
    first = plan_runs(dataset, reading)[0]
    names = [
        name
        for name, variable in candidates(dataset, reading).items()
        if variable.ndim >= len(first.dims) and name not in first.masks
    ]
    starts = np.cumsum([0, *(dataset[name].size for name in names)])
    serials = dataset.assign(
        {
            name: (
                dataset[name].dims,
                np.arange(start, end).reshape(dataset[name].shape),
                {key: role for key, role in dataset[name].attrs.items() if key == "role"},
            )
            for name, start, end in zip(names, starts, starts[1:], strict=False)
        }
    )
    for plan, run in zip(plan_runs(serials, reading), runs, strict=True):
        for field, member in plan.members.items():
            if f"{field}_repaired" in run and member.variable.ndim == len(plan.dims):
                serial = load(member.variable, plan.dims)
                stored = np.isfinite(serial)
                cells = serial[stored].astype(int)
                index = np.searchsorted(starts, cells[0], side="right") - 1
                tidy, mark = run[field].values[stored], run[f"{field}_repaired"].values[stored]
                yield names[index], cells - starts[index], tidy, mark
