"""Integrate from one frame of the data to the later ones, within a budget of work."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.integrate import DOP853, Radau

from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.prediction.symbol import symbol_of

# Per step, as a share of each component's standard deviation.
TOLERANCE = 1e-4
# A forecast has diverged once it strays this many times as far from the mean as the data does.
DIVERGED = 10.0
# Work is counted in evaluations times unknowns. A call's overhead is worth this many unknowns.
CALL_OVERHEAD = 2000
SETTLING_STEPS = 500


class Diverged(Exception):
    pass


@dataclass
class Budget:
    """The work that is left. It is counted, not timed, so that every machine gets one outcome."""

    left: float

    def spend(self, work: float, time: float) -> None:
        """Count one step, which has reached `time`."""
        self.left -= work


class TooLong(Exception):
    """Its argument is the time that was reached."""


@dataclass
class Limit(Budget):
    """A budget for the span from `start` to `end`, which gives up once it clearly will not last."""

    start: float
    end: float
    spent: float = 0.0
    steps: int = 0

    def spend(self, work: float, time: float) -> None:
        super().spend(work, time)
        self.spent, self.steps = self.spent + work, self.steps + 1
        total, done = self.spent + self.left, (time - self.start) / (self.end - self.start)
        # The first steps are short, so they say little of the pace.
        settled = self.steps > SETTLING_STEPS and self.spent > total / 50
        if done < 1 and (self.left <= 0 or (settled and self.spent > 10 * total * done)):
            raise TooLong(time)


def forecast(
    ode: MethodOfLines,
    start: int,
    budget: Budget,
    tolerance: float = TOLERANCE,
    leash: float = DIVERGED,
) -> Iterator[np.ndarray]:
    """Yield the fields at each frame after `start` while the budget lasts, or raise `Diverged`."""
    times = ode.times
    states = np.array([ode.reference(t) for t in np.quantile(times, np.linspace(0, 1, 9))])
    fields = np.concatenate([ode.fields(state) for state in states], axis=1)
    centre = fields.mean(axis=1, keepdims=True)
    limit = leash * np.abs(fields - centre).max(axis=1, keepdims=True) if leash < np.inf else leash
    spread = states.reshape(len(states), ode.components, -1).std(axis=(0, 2))
    # A level field has no spread but for rounding, so its edges or its size give the scale.
    size = np.abs(ode.whole_fields(times[0], ode.fields(states[0]))).max()
    spread[spread < 1e-12 * np.abs(states).reshape(len(states), ode.components, -1).max((0, 2))] = 0
    spread[spread == 0] = spread.max() or size or 1

    unknowns = states.shape[1]
    evaluation = unknowns + CALL_OVERHEAD
    factorisation = {1: 10 * evaluation, 2: unknowns**2}.get(len(ode.grid.axes), np.inf)
    # DOP853 takes 12 evaluations a step, and is stable up to a step of 6 over the largest
    # eigenvalue; unlike RK45, for waves too. Radau takes about one step a frame.
    explicit_work = 2 * np.abs(symbol_of(ode).eigenvalues(0.85)).max() * np.ptp(times) * evaluation
    implicit = explicit_work > len(times) * (15 * evaluation + factorisation)
    solver = (Radau if implicit else DOP853)(
        ode.rate,
        times[start],
        ode.reference(times[start]),
        times[-1],
        # A relative tolerance would depend on the field's offset.
        rtol=1e-9,
        atol=np.repeat(tolerance * spread, len(ode.grid.free)),
        # Longer steps could miss what enters through the boundary.
        max_step=4 * max(np.median(np.diff(times)), np.ptp(times) / len(times)),
        **({"jac": ode.jacobian} if implicit else {}),
    )
    # On a large plane, the fill of a sparse factorisation grows more slowly than the bound above.
    charged = min(factorisation, 45 * evaluation**1.5)
    counted, interpolant = 0, None
    for time in times[start + 1 :]:
        while solver.t < time:
            if budget.left <= 0:
                return
            _step(solver)
            if not (np.abs(ode.fields(solver.y) - centre) <= limit).all():
                raise Diverged
            work = solver.nfev * evaluation + (solver.nlu * charged if implicit else 0)
            budget.spend(work - counted, solver.t)
            counted, interpolant = work, None
        interpolant = interpolant or solver.dense_output()
        yield ode.fields(interpolant(time))


def _step(solver: DOP853 | Radau) -> None:
    try:
        solver.step()
    except RuntimeError as error:  # A singular Jacobian.
        raise Diverged from error
    if solver.status == "failed":
        raise Diverged
