"""Integrate from one frame of the data to the later ones, within a budget of work."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.integrate import RK45, Radau

from pdesift.judging.prediction.dynamics import Dynamics
from pdesift.judging.prediction.symbol import eigenvalues

# Per step, as a share of each component's standard deviation.
TOLERANCE = 1e-4
# A forecast has diverged once it strays this many times as far from the mean as the data does.
DIVERGED = 10.0
# By space dimensions: the explicit steps that would cost as much as implicit ones, per frame.
IMPLICIT_COST = {1: 4, 2: 60}
# Work is counted in evaluations times unknowns. A call's overhead is worth this many unknowns,
# and a factorisation this many evaluations, by space dimensions.
CALL_OVERHEAD = 2000
FACTORISATION_COST = {1: 20, 2: 400}


class Diverged(Exception):
    pass


@dataclass
class Budget:
    """Counted work, not seconds, so that a check gives the same outcome on every machine."""

    left: float


def forecast(dynamics: Dynamics, start: int, budget: Budget) -> Iterator[np.ndarray]:
    """The fields at each frame after `start`, until the budget is spent. May raise `Diverged`."""
    times, dimensions = dynamics.times, len(dynamics.grid.axes)
    states = np.array([dynamics.observed(t) for t in np.quantile(times, np.linspace(0, 1, 9))])
    fields = np.concatenate([dynamics.fields(state) for state in states], axis=1)
    centre = fields.mean(axis=1, keepdims=True)
    limit = DIVERGED * np.abs(fields - centre).max(axis=1, keepdims=True)
    spread = states.reshape(len(states), dynamics.components, -1).std(axis=(0, 2))
    spread[spread == 0] = spread.max() or 1

    # RK45 is stable up to a step of about 3 over the largest eigenvalue.
    explicit_steps = np.abs(eigenvalues(dynamics, 0.85)).max() * np.ptp(times) / 3
    implicit = explicit_steps > IMPLICIT_COST.get(dimensions, np.inf) * len(times)
    solver = (Radau if implicit else RK45)(
        dynamics.rate,
        times[start],
        dynamics.observed(times[start]),
        times[-1],
        # A relative tolerance would depend on the field's offset.
        rtol=1e-9,
        atol=np.repeat(TOLERANCE * spread, len(dynamics.grid.free)),
        # Longer steps could miss what enters through the boundary.
        max_step=4 * np.median(np.diff(times)),
        **({"jac": dynamics.jacobian} if implicit else {}),
    )
    counted = 0
    for time in times[start + 1 :]:
        while solver.t < time:
            if budget.left <= 0:
                return
            _step(solver)
            if not (np.abs(dynamics.fields(solver.y) - centre) <= limit).all():
                raise Diverged
            calls = solver.nfev + FACTORISATION_COST.get(dimensions, 0) * solver.nlu
            budget.left -= (calls - counted) * (solver.n + CALL_OVERHEAD)
            counted = calls
        yield dynamics.fields(solver.dense_output()(time))


def _step(solver: RK45 | Radau) -> None:
    try:
        solver.step()
    except RuntimeError as error:  # A singular Jacobian.
        raise Diverged from error
    if solver.status == "failed":
        raise Diverged
