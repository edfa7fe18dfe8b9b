"""Repair a Dataset that is too large to load, as Dask arrays of overlapping chunks."""

from math import prod
from typing import Any

import numpy as np
import xarray as xr

from pdesift.api.repairing.stored import Repairs, at_once
from pdesift.core.chunks import is_dask_hidden
from pdesift.core.errors import InputError
from pdesift.core.runs import SAMPLE
from pdesift.numerics.tiles import widened
from pdesift.reading import limits
from pdesift.reading.fields.roles import candidates
from pdesift.reading.fields.run_plan import plan_runs
from pdesift.reading.fields.values import in_memory, is_flat
from pdesift.reading.formats.cf import decoded_values
from pdesift.reading.large.lattice import BLOCKS_PER_SLAB, Lattice
from pdesift.reading.options import ReadOptions
from pdesift.sift.repair import OVERLAP


def needs_chunks(dataset: xr.Dataset) -> bool:
    variables = [dataset.variables[name] for name in dataset.data_vars]
    large = any(v.chunks for v in variables) or sum(v.size for v in variables) > limits.MAX_VALUES
    return large and SAMPLE not in dataset.dims and not is_dask_hidden()


def in_chunks(dataset: xr.Dataset, reading: ReadOptions) -> Repairs:
    import dask.array

    plan = plan_runs(dataset, reading)[0]
    axes = [axis.name for axis in plan.axes]
    examined = {name for name, member in plan.members.items() if member.role != "error"}
    fields = {
        name: variable
        for name, variable in candidates(dataset, reading).items()
        # Components lie along a further axis, and are examined under other names.
        if set(axes) <= set(variable.dims) and (name in examined or variable.ndim > len(axes))
    }
    shape = [dataset.sizes[axis] for axis in axes]
    per_cell = sum(variable.size for variable in fields.values()) // prod(shape)
    total = max(per_cell * prod(shape) // 8, limits.MAX_CHUNKED_VALUES)
    lattice = Lattice.of(shape, min(total, limits.SAMPLED_VALUES // BLOCKS_PER_SLAB) // per_cell)
    grid = [len(cuts) - 1 for cuts in lattice.cuts]
    pieces = {(name, kind): np.empty(prod(grid), object) for name in fields for kind in (0, 1)}
    for index, tiles in enumerate(lattice.blocks()):
        box = lattice.cells(tiles)
        wide, inner = (dict(zip(axes, each, strict=True)) for each in widened(box, OVERLAP))
        part = dataset.isel(wide)
        outcome = dask.delayed(_Chunk(list(fields), inner, reading))(part)
        for name, kind in pieces:
            dtype = bool if kind else np.result_type(fields[name].dtype, float)
            own = part.variables[name].isel(inner).shape
            pieces[name, kind][index] = dask.array.from_delayed(outcome[name][kind], own, dtype)

    def joined(name: str, kind: int) -> Any:
        blocks = xr.Variable(axes, pieces[name, kind].reshape(grid)).set_dims(fields[name].dims)
        return dask.array.block(blocks.values.tolist())

    note = (
        "The data is repaired in chunks, so its flaws are not listed. The mask marks every value "
        "that was changed or made missing."
    )
    values, marks = ({name: joined(name, kind) for name in fields} for kind in (0, 1))
    return Repairs(values, marks, [*plan.notes, note])


class _Chunk:
    """Gives each field's values and marks, without the overlap."""

    def __init__(self, names: list[str], inner: dict[str, slice], reading: ReadOptions) -> None:
        self.names, self.inner, self.reading = names, inner, reading

    def __call__(self, part: xr.Dataset) -> dict[str, list[np.ndarray]]:
        stored = {name: in_memory(part.variables[name]) for name in self.names}
        given = {name: decoded_values(variable) for name, variable in stored.items()}
        try:
            values, marks, _ = at_once(part.assign(stored), self.reading)
        except InputError:
            # A chunk may lie on land, or where nothing happens.
            if not all(is_flat(v) or np.isnan(v).mean() > 0.5 for v in given.values()):
                raise
            values, marks = {}, {}
        outcome = {}
        for name, own in given.items():
            inner = tuple(self.inner.get(str(dim), slice(None)) for dim in stored[name].dims)
            repaired = values.get(name, own).astype(own.dtype)
            # No note can list the values that were made missing, so the mask has them.
            changed = marks.get(name, False) | (np.isnan(repaired) & ~np.isnan(own))
            outcome[name] = [repaired[inner], changed[inner]]
        return outcome
