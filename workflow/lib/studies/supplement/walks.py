"""Section 3.8: the equation of a random walk's density, against the length of the walk."""

import time
from collections.abc import Iterator, Sequence
from itertools import product

import xarray as xr

from pdesift.core.runs import spacing
from pdesift.density.fitting import fit_density
from pdesift.density.histograms import count_displacements
from pdesift.dynamics.simulation.random_walk import density_equation, random_walk
from workflow.lib.studies.supplement.records import Record, scored

# As in the supplement's Figures S10 and S11.
SHOWN_LAGS, SHOWN_BINS = range(1, 6), 200


def run_walks(
    example: str, method: str, *, drift: float, steps: Sequence[int], seeds: Sequence[int]
) -> Iterator[Record]:
    shared = {"study": "random_walk", "example": example, "noise_percent": 0, "outliers": 0}
    for length, seed in product(steps, seeds):
        walk = random_walk(seed=seed, steps=length, drift=drift)
        start = time.process_time()
        result, _ = fit_density(walk.values, spacing(walk.t.values), method)
        labels = shared | {"method": method, "variant": method, "seed": seed, "steps": length}
        yield scored(labels, result, density_equation(drift), time.process_time() - start)


def first_histograms(walk: xr.DataArray) -> xr.DataArray:
    step = spacing(walk.t.values)
    return count_displacements(walk.values, step, SHOWN_LAGS, SHOWN_BINS).density().u
