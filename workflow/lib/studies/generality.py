"""How `sift` does on many equations, from random starts, under many kinds of damage."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.runs import names
from pdesift.core.search import Search
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import Model
from pdesift.pipeline import Pipeline
from workflow.lib.scoring import score
from workflow.lib.studies.in_memory import run_trial
from workflow.lib.studies.random_starts import runs_by_seed


def damage(
    run: xr.Dataset,
    *,
    seed: int,
    every: Mapping[str, int] | None = None,
    hole: int = 0,
    **options: Any,
) -> xr.Dataset:
    """`corrupt`, on `every` n-th point of some axes, with a square `hole` on the field's peak."""
    run = run.isel({dim: slice(None, None, step) for dim, step in (every or {}).items()})
    damaged = corrupt(run, seed=seed, **options)
    for name in names(run, "field") if hole else ():
        clean = run[name].values
        middle = len(clean) // 2
        peak = np.unravel_index(np.abs(clean[middle] - clean.mean()).argmax(), clean.shape[1:])
        corner = np.clip(np.array([middle, *peak]) - hole // 2, 0, np.array(clean.shape) - hole)
        damaged[name].values[tuple(slice(first, first + hole) for first in corner)] = np.nan
    return damaged


def trials(
    model: Model, seeds: Sequence[int], damages: Mapping[str, Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """A row per seed and damage. The seed also draws the start, if the model's is random."""
    (lhs,) = model.equations
    for seed, run in runs_by_seed(model, seeds):
        for name, options in damages.items():
            damaged = damage(run, seed=seed, **options)
            result = run_trial(Pipeline("sift"), damaged, Search(lhs=lhs))
            yield {
                "damage": name,
                "seed": seed,
                **score(result, model)._asdict(),
                "status": result.status,
                "terms": " ".join(map(str, result.equations[0].coefficients)),
            }
