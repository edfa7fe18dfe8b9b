"""The output of plain finite-difference solvers. The truth is the equation that they stand for."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import signal
from scipy.integrate import solve_ivp

from workflow.lib.studies.trials.cases.control import BURGERS, FISHER, HEAT
from workflow.lib.studies.trials.periodic import Box, Start
from workflow.lib.studies.trials.problem import (
    Case,
    Problem,
    Terms,
    field_of,
    generator,
    with_noise,
)

# The solver's own error shifts the coefficients.
TOLERANCE = 0.06


def central_differences(terms: Terms, padded: np.ndarray, dx: float) -> np.ndarray:
    """The right-hand side, for values with one further cell at each end."""
    u, u_x, u_xx = padded[1:-1], (padded[2:] - padded[:-2]) / (2 * dx), np.diff(padded, 2) / dx**2
    values = {"u": u, "u**2": u**2, "u*u_x": u * u_x, "u_xx": u_xx}
    return np.sum([c * values[term] for term, c in terms.items()], axis=0)


def euler(terms: Terms, start: Start, seed: int) -> Problem:
    """Explicit Euler steps on a periodic grid."""
    box = Box(shape=(200,), steps=12)
    step, dx = box.t[1] / box.steps, box.x[1]
    rows = [signal.resample(start.draw(generator(seed), 512), *box.shape)]
    for _ in range((box.frames - 1) * box.steps):
        u = rows[-1]
        rows.append(u + step * central_differences(terms, np.r_[u[-1], u, u[0]], dx))
    data = field_of(np.array(rows[:: box.steps]), box.t, box.x)
    return Problem(data, {"u_t": terms}, tolerance=TOLERANCE)


def between_walls(
    terms: Terms,
    start: Callable[[np.ndarray, float], np.ndarray],
    duration: float,
    wall: Callable[[float, float], float] | None,
    seed: int,
) -> Problem:
    """A problem on [0, 1], solved on a grid four times as fine as the one that is kept.

    `start(x, size)` and `wall(t, size)` take a random size near 1. `wall` is the value at x = 0,
    and the value at x = 1 is then zero. Without it, both ends are insulated.
    """
    size, pace = generator(seed).uniform(0.7, 1.3, 2)
    t, x = np.linspace(0, duration * pace, 101), np.linspace(0, 1, 401)

    def held(time: float, u: np.ndarray) -> np.ndarray:
        return np.r_[wall(time, size), u[1:-1], 0] if wall else u

    def rate(time: float, u: np.ndarray) -> np.ndarray:
        u = held(time, u)
        return central_differences(terms, np.r_[u[1], u, u[-2]], x[1])

    options = {"rtol": 1e-8, "atol": 1e-10, "lband": 1, "uband": 1}
    rows = solve_ivp(rate, t[[0, -1]], start(x, size), "LSODA", t, **options).y.T
    data = field_of(np.array(list(map(held, t, rows))), t, x)[:, ::4]
    return Problem(data, {"u_t": terms}, tolerance=TOLERANCE)


def cold(time: float, size: float) -> float:
    return 0


WALLS: dict[str, Case] = {
    "dirichlet_step": partial(between_walls, HEAT, lambda x, a: 0 * x, 2, lambda t, a: a),
    "dirichlet_periodic": partial(
        between_walls, HEAT, lambda x, a: 0 * x, 4, lambda t, a: np.sin(6 * a * t)
    ),
    "dirichlet_one_mode": partial(between_walls, HEAT, lambda x, a: a * np.sin(np.pi * x), 1, cold),
    "dirichlet_two_modes": partial(
        between_walls, HEAT, lambda x, a: np.sin(np.pi * x) + a * np.sin(3 * np.pi * x), 1, cold
    ),
    "dirichlet_burgers": partial(
        between_walls, BURGERS | {"u_xx": 0.01}, lambda x, a: a * np.sin(2 * np.pi * x), 1, cold
    ),
    "neumann_fisher_front": partial(
        between_walls, FISHER | {"u_xx": 0.001}, lambda x, a: np.exp(-((20 * x / a) ** 2)), 12, None
    ),
}

CASES = {
    "ftcs_heat": partial(euler, HEAT, Start()),
    "ftcs_burgers": partial(euler, BURGERS, Start()),
    "ftcs_fisher": partial(euler, FISHER, Start(4, 0.29, 0.3)),
    **with_noise(WALLS, 0.01, 0.1),
}
