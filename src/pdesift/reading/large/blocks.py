"""The blocks of some runs, and work on all of them, which Dask does slab by slab."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import xarray as xr

from pdesift.core.chunks import chunk_by_chunk, load_dask
from pdesift.numerics.tiles import Box
from pdesift.reading.fields.loaded_run import LoadedRun
from pdesift.reading.fields.run_plan import RunPlan
from pdesift.reading.fields.values import in_memory
from pdesift.reading.large.lattice import Lattice

Value = TypeVar("Value")


class Block(NamedTuple):
    run: int
    tiles: Box


@dataclass(frozen=True)
class Blocks:
    plans: Sequence[RunPlan]
    lattices: Sequence[Lattice]

    def all(self) -> list[Block]:
        pairs = enumerate(self.lattices)
        return [Block(run, tiles) for run, lattice in pairs for tiles in lattice.blocks()]

    def plan(self, block: Block) -> RunPlan:
        return self.plans[block.run].part(self.lattices[block.run].cells(block.tiles))

    def map(self, work: Callable[[LoadedRun], Value], description: str) -> list[Value]:
        """The outcome for each of `all`. It should be small, and `work` fit to be pickled."""
        dask, tasks = load_dask(), []
        for plan, lattice in zip(self.plans, self.lattices, strict=True):
            for slab in lattice.slabs():
                boxes = list(map(lattice.cells, slab))
                start, stop = boxes[0][-1].start, boxes[-1][-1].stop
                part = plan.part((*boxes[0][:-1], slice(start, stop))).cut_out()
                spans = [slice(box[-1].start - start, box[-1].stop - start) for box in boxes]
                empty = part.with_variables([xr.Variable((), 0)] * len(part.variables))
                tasks.append(dask.delayed(_Task(work, empty, spans))(*part.variables))
        with chunk_by_chunk(description):
            return [outcome for slab in dask.compute(*tasks) for outcome in slab]


class _Task:
    """The variables come as arguments, so that Dask computes those that are its own."""

    def __init__(self, work: Callable[[LoadedRun], Any], plan: RunPlan, spans: list[slice]) -> None:
        self.work, self.plan, self.spans = work, plan, spans

    def __call__(self, *variables: xr.Variable) -> list[Any]:
        plan = self.plan.with_variables(list(map(in_memory, variables)))
        before = [slice(None)] * (len(plan.shape) - 1)
        parts = (replace(plan.part((*before, span)), notes=[]) for span in self.spans)
        return [self.work(LoadedRun.of(part)) for part in parts]
