"""Average blocks of neighbouring cells, in slabs, so that the data need not fit in memory."""

import math
from dataclasses import replace

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.progress import track
from pdesift.reading import limits
from pdesift.reading.axes.time_and_space import step_keys
from pdesift.reading.fields.loaded_run import LoadedRun
from pdesift.reading.fields.roles import Member
from pdesift.reading.fields.run_plan import RunPlan
from pdesift.reading.formats.cf import decoded_attrs
from pdesift.reading.options import ReadOptions, by_axis


def averaged(plan: RunPlan, options: ReadOptions) -> RunPlan:
    """The plan of the block means that `average` asks for. Masks and tests are applied first."""
    sides = _block_sides(plan, options)
    counts = [length // side for length, side in zip(plan.shape, sides, strict=True)]
    limits.check_whole(len(plan.members) * math.prod(counts))
    plan = plan.part(tuple(slice(n * side) for n, side in zip(counts, sides, strict=True)))
    block_row = len(plan.members) * sides[0] * math.prod(plan.shape[1:])
    step = sides[0] * max(1, limits.SAMPLED_VALUES // block_row)
    slabs: dict[str, list[np.ndarray]] = {name: [] for name in plan.members}
    for start in track(range(0, plan.shape[0], step), "Averaging"):
        slab = LoadedRun.of(
            plan.part((slice(start, start + step), *[slice(None)] * (len(sides) - 1)))
        )
        values = {name: np.broadcast_to(v, slab.plan.shape) for name, v in slab.values.items()}
        for name, member in plan.members.items():
            measured = values[name.removesuffix("_error")] if member.role == "error" else None
            slabs[name].append(_block_means(values[name], sides, measured))

    names = [axis.name for axis in plan.axes]
    members = {
        name: Member(
            xr.Variable(names, np.concatenate(slabs[name]), decoded_attrs(m.variable)), m.role
        )
        for name, m in plan.members.items()
    }
    axes = [
        replace(axis, points=axis.points.reshape(count, -1).mean(axis=1), source=np.arange(count))
        for axis, count in zip(plan.axes, counts, strict=True)
    ]
    blocks = " and ".join(
        f"{side} along {n}" for n, side in zip(names, sides, strict=True) if side > 1
    )
    plan.notes.append(f"Averaged blocks of {blocks or 'one cell'}.")
    return RunPlan(axes, False, members, {}, [], plan.notes, plan.scalars)


def _block_sides(plan: RunPlan, options: ReadOptions) -> list[int]:
    if plan.scattered:
        raise InputError("`average` needs a grid, and these samples are scattered: leave it out.")
    names = [axis.name for axis in plan.axes]
    stated = by_axis("average", options, step_keys(names, names[0], {}))
    sides = [stated.get(name, 1) for name in names]
    for axis, side in zip(plan.axes, sides, strict=True):
        if not (isinstance(side, int | np.integer) and 1 <= side <= len(axis)):
            raise InputError(
                f"`average` needs a whole number of points of {axis.name}, from 1 to {len(axis)}."
            )
    return sides


def _block_means(values: np.ndarray, sides: list[int], measured: np.ndarray | None) -> np.ndarray:
    """NaN where most of a block is missing. Errors of `measured` become its mean's errors."""

    def sums(cells: np.ndarray) -> np.ndarray:
        for axis, side in enumerate(sides):
            if side > 1:
                cells = cells.reshape(*cells.shape[:axis], -1, side, *cells.shape[axis + 1 :])
                cells = cells.sum(axis=axis + 1)
        return cells

    known = ~np.isnan(values if measured is None else measured)
    values, count = np.where(known, values, 0), sums(known)
    total = sums(values) if measured is None else np.sqrt(sums(values**2))
    return np.where(2 * count >= math.prod(sides), total / np.maximum(count, 1), np.nan)
