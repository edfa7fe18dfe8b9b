"""Load the blocks that stand for large data, and keep the way to all the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import TypeVar

import numpy as np
import xarray as xr

from pdesift.core.dates import span_text
from pdesift.reading import limits
from pdesift.reading.fields.loaded_run import LoadedRun
from pdesift.reading.fields.run_plan import RunPlan
from pdesift.reading.large.blocks import Block, Blocks
from pdesift.reading.large.lattice import BLOCKS_PER_SLAB, Lattice
from pdesift.reading.large.survey import survey

Value = TypeVar("Value")


def sample(plans: Sequence[RunPlan], total: int) -> tuple[list[LoadedRun], Blocks, list[Block]]:
    """The loaded blocks, all blocks, and which of them were loaded. `total` counts the values."""
    cells = min(limits.SAMPLED_VALUES, total // 2) // len(plans[0].members)
    lattices = [Lattice.of(plan.shape, cells // BLOCKS_PER_SLAB) for plan in plans]
    blocks, chosen = survey(Blocks(plans, lattices), cells)
    runs = [LoadedRun.of(blocks.plan(block)) for block in chosen]
    # One block that lacks a field, or is mostly empty, would spoil the search for all.
    ranks = list(map(_rank, runs))
    best = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
    runs, chosen = [runs[index] for index in best], [chosen[index] for index in best]
    loaded = sum(prod(run.plan.shape) * len(run.values) for run in runs)
    note = (
        f"The data's {total:,} values were surveyed in {len(blocks.all())} blocks. The search, the "
        f"check and the figures use {len(runs)} where the field is active, which hold "
        f"{100 * loaded / total:.2g}% of them. They are listed as runs."
    )
    for run in runs:
        run.plan.notes.append(note)
    return runs, blocks, chosen


def _rank(run: LoadedRun) -> tuple[int, bool]:
    """How many variables have values, and whether they are mostly there on a grid of some size."""
    if run.lack_of_signal():
        return 0, False
    present = run.cropped(noted=False).present()
    full = present.mean() >= 0.5 and min(present.shape) >= limits.LONG_AXIS
    return sum(not np.isnan(values).all() for values in run.values.values()), bool(full)


@dataclass(frozen=True)
class Tidying:
    """What the chosen blocks have settled for all."""

    roles: dict[str, str]
    scalars: tuple[str, ...]

    def __call__(self, run: LoadedRun) -> xr.Dataset | None:
        """None for a block that is constant or mostly empty."""
        if run.lack_of_signal():
            return None
        run = run.with_scalars(self.scalars).cropped()
        return run.to_dataset(self.roles) if run.fills_grid() else None


@dataclass(frozen=True)
class LargeData:
    blocks: Blocks
    chosen: list[Block]
    tidying: Tidying

    def load(self, block: Block) -> xr.Dataset | None:
        return self.tidying(LoadedRun.of(self.blocks.plan(block)))

    def map(self, work: Callable[[xr.Dataset], Value], description: str) -> list[Value | None]:
        """The outcome for each of `blocks.all()`, as a tidy run."""
        return self.blocks.map(partial(_on_tidy_run, work, self.tidying), description)

    def place(self, block: Block) -> str:
        spans = []
        for axis in self.blocks.plan(block).axes:
            coordinate = xr.DataArray(axis.points, attrs=axis.attrs)
            spans.append(f"{axis.name} = {span_text(axis.points[0], axis.points[-1], coordinate)}")
        return ", ".join([f"run {block.run + 1}"] * (len(self.blocks.plans) > 1) + spans)


def _on_tidy_run(
    work: Callable[[xr.Dataset], Value], tidying: Tidying, loaded: LoadedRun
) -> Value | None:
    run = tidying(loaded)
    return None if run is None else work(run)
