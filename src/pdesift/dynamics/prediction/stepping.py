"""Integrate from one frame of the data to the later ones, within a budget of work."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.integrate import DOP853, Radau

from pdesift.dynamics.prediction.dynamics import Dynamics
from pdesift.dynamics.prediction.symbol import eigenvalues

# Per step, as a share of each component's standard deviation.
TOLERANCE = 1e-4
# A forecast has diverged once it strays this many times as far from the mean as the data does.
DIVERGED = 10.0
# Work is counted in evaluations times unknowns. A call's overhead is worth this many unknowns.
CALL_OVERHEAD = 2000


class Diverged(Exception):
    pass


@dataclass
class Budget:
    """Counted work, not seconds, so that a check gives the same outcome on every machine."""

    left: float


def forecast(dynamics: Dynamics, start: int, budget: Budget) -> Iterator[np.ndarray]:
    """The fields at each frame after `start`, until the budget is spent. May raise `Diverged`."""
    times = dynamics.times
    states = np.array([dynamics.observed(t) for t in np.quantile(times, np.linspace(0, 1, 9))])
    fields = np.concatenate([dynamics.fields(state) for state in states], axis=1)
    centre = fields.mean(axis=1, keepdims=True)
    limit = DIVERGED * np.abs(fields - centre).max(axis=1, keepdims=True)
    spread = states.reshape(len(states), dynamics.components, -1).std(axis=(0, 2))
    spread[spread == 0] = spread.max() or 1

    unknowns = states.shape[1]
    evaluation = unknowns + CALL_OVERHEAD
    factorisation = {1: 10 * evaluation, 2: unknowns**2}.get(len(dynamics.grid.axes), np.inf)
    # DOP853 takes 12 evaluations a step, and is stable up to a step of 6 over the largest
    # eigenvalue; unlike RK45, for waves too. Radau takes about one step a frame.
    explicit_work = 2 * np.abs(eigenvalues(dynamics, 0.85)).max() * np.ptp(times) * evaluation
    implicit = explicit_work > len(times) * (15 * evaluation + factorisation)
    solver = (Radau if implicit else DOP853)(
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
    counted, interpolant = 0, None
    for time in times[start + 1 :]:
        while solver.t < time:
            if budget.left <= 0:
                return
            _step(solver)
            if not (np.abs(dynamics.fields(solver.y) - centre) <= limit).all():
                raise Diverged
            work = solver.nfev * evaluation + (solver.nlu * factorisation if implicit else 0)
            budget.left -= work - counted
            counted, interpolant = work, None
        interpolant = interpolant or solver.dense_output()
        yield dynamics.fields(interpolant(time))


def _step(solver: DOP853 | Radau) -> None:
    try:
        solver.step()
    except RuntimeError as error:  # A singular Jacobian.
        raise Diverged from error
    if solver.status == "failed":
        raise Diverged
