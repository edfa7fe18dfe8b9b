"""Section 3.8: the equation of a random walk's density, against the length of the walk."""

import time
from collections.abc import Iterator, Sequence
from itertools import product

from pdesift.api.density import discover_density
from pdesift.dynamics.simulation.random_walk import density_equation, random_walk
from workflow.lib.studies.supplement.records import Record, scored


def run_walks(
    example: str, method: str, *, drift: float, steps: Sequence[int], seeds: Sequence[int]
) -> Iterator[Record]:
    shared = {"study": "random_walk", "example": example, "noise_percent": 0, "outliers": 0}
    for length, seed in product(steps, seeds):
        walk = random_walk(seed=seed, steps=length, drift=drift)
        start = time.process_time()
        result = discover_density(walk, method)
        labels = shared | {"method": method, "variant": method, "seed": seed, "steps": length}
        yield scored(labels, result, density_equation(drift), time.process_time() - start)
