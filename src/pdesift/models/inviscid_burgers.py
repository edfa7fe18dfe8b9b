"""Burgers' equation without viscosity. Its shocks are true jumps, from one cell to the next."""

import numpy as np

from pdesift.models._random import random_waves
from pdesift.models.definition import Axis, Model

REFINEMENT = 64


def entropy_solution(model: Model, *, seed: int = 0) -> dict[str, np.ndarray]:
    """Lax's formula: of the characteristics that reach a point, the one of least action holds."""
    t, x = model.coordinates().values()
    length = model.grid["x"].stop - model.grid["x"].start
    feet = x[0] + length * np.arange(REFINEMENT * len(x)) / (REFINEMENT * len(x))
    start = 0.3 + random_waves(feet, seed, 3)
    feet, start = np.concatenate([feet - length, feet, feet + length]), np.tile(start, 3)
    potential = (np.cumsum(start) - start / 2) * (feet[1] - feet[0])
    rows = []
    for time in t:
        reached = feet + time * start
        # Each crossing of a point by neighbouring characteristics is a candidate for its value.
        cell = np.floor((reached - x[0]) / length * len(x)).astype(int)
        left = np.flatnonzero(np.diff(cell) == 1)
        left = left[(cell[left + 1] >= 0) & (cell[left + 1] < len(x))]
        point = cell[left + 1]
        share = (x[point] - reached[left]) / (reached[left + 1] - reached[left])
        value, action = (a[left] + share * (a[left + 1] - a[left]) for a in (start, potential))
        order = np.lexsort((action + time * value**2 / 2, point))
        rows.append(value[order][np.unique(point[order], return_index=True)[1]])
    return {"u": np.array(rows)}


MODEL = Model(
    title="Inviscid Burgers",
    equations={"u_t": {"u*u_x": -1.0}},
    grid={"t": Axis(0, 4, 201), "x": Axis(0, 10, 400)},
    solver=entropy_solution,
)
