"""Exponential time differencing of fourth order (Cox and Matthews 2002).

    dv/dt = L v + N(t, v)    gives    v(t + h) = exp(h L) v(t) + int_0^h exp((h - s) L) N ds,

and four evaluations of N approximate the integral.

The linear part is solved exactly, so stiffness does not limit the step. The weights come from
the contour integral of Kassam and Trefethen (2005), which avoids their cancellation near zero.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from pdesift.dynamics.spectral import Spectral

CONTOUR = np.exp(2j * np.pi * (np.arange(32) + 0.5) / 32)
# A solution that needs steps under this share of the time so far is taken to blow up.
SHORTEST_STEP = 1e-10


def integrate(ode: Spectral, step: float) -> np.ndarray:
    """Return the states at the ODE's times. They are NaN from the time at which they diverge."""
    times = ode.times
    substeps = math.ceil((times[1] - times[0]) / step * (1 - 1e-12))
    h = (times[1] - times[0]) / substeps
    advance = _stepper(ode, h)

    states = np.full((len(times), *ode.start.shape), np.nan, ode.start.dtype)
    states[0] = ode.start
    v = ode.forward(ode.start)
    for index in range(1, len(times)):
        for substep in range(substeps):
            v = advance(times[index - 1] + substep * h, v)
        if not np.isfinite(v).all():
            break
        states[index] = ode.backward(v)
    return states


def adaptive(
    ode: Spectral, tolerance: float, on_step: Callable[[float], None]
) -> Iterator[np.ndarray]:
    """Yield the states at the ODE's later times, which may be uneven, until the solution blows up.

    A step is halved until two half steps agree with it, to this share of each field's spread.
    `on_step` is told the time of each attempt, which takes 12 evaluations.
    """
    stepper = lru_cache(8)(partial(_stepper, ode))
    v, h = ode.forward(ode.start), np.inf
    for begin, end in pairwise(ode.times):
        count, done = 2 ** math.ceil(math.log2(max((end - begin) / h, 1)) - 1e-6), 0
        while done < count:
            # Rounded, so that even times share their weights.
            step = float(f"{(end - begin) / count:.10g}")
            t, half = begin + done * step, stepper(step / 2)
            on_step(t)
            coarse, fine = stepper(step)(t, v), half(t + step / 2, half(t, v))
            error = _relative_error(coarse, fine) / tolerance
            if not error <= 1:
                # Beside the time that has passed: a distant end makes any sound step look short.
                if step < SHORTEST_STEP * max(t - ode.times[0], 1e-20 * np.ptp(ode.times)):
                    return
                count, done, h = 2 * count, 2 * done, step / 2
                continue
            v, done = fine, done + 1
            # The error of a step goes with its fifth power.
            if error < 1 / 40:
                h = max(h, 2 * step)
                count, done = (count, done) if done % 2 else (count // 2, done // 2)
        yield ode.backward(v)


def _relative_error(coarse: np.ndarray, fine: np.ndarray) -> float:
    """Over the spread of each field. The first mode is its mean, which counts only a little."""
    sizes = np.abs(fine.reshape(len(fine), -1))
    scales = np.linalg.norm(sizes[:, 1:], axis=1) + 1e-3 * sizes[:, 0] + np.finfo(float).tiny
    return float(np.max(np.linalg.norm((coarse - fine).reshape(sizes.shape), axis=1) / scales))


def _stepper(ode: Spectral, h: float) -> Callable[[float, np.ndarray], np.ndarray]:
    """Return the function that takes the modes from a time t to t + h."""
    nonlinear = ode.nonlinear
    whole, half = np.exp(h * ode.linear), np.exp(h * ode.linear / 2)
    q, first, middle, last = h * _weights(h * ode.linear)

    def advance(t: float, v: np.ndarray) -> np.ndarray:
        carried, nv = half * v, nonlinear(t, v)
        a = carried + q * nv
        na = nonlinear(t + h / 2, a)
        nb = nonlinear(t + h / 2, carried + q * na)
        nc = nonlinear(t + h, half * a + q * (2 * nb - nv))
        return whole * v + first * nv + middle * (na + nb) + last * nc

    return advance


def _weights(linear: np.ndarray) -> np.ndarray:
    def direct(z: np.ndarray) -> np.ndarray:
        e, cube = np.exp(z), z**3
        return np.array(
            [
                (np.exp(z / 2) - 1) / z,
                (-4 - z + e * (4 - 3 * z + z**2)) / cube,
                2 * (2 + z + e * (z - 2)) / cube,
                (-4 - 3 * z - z**2 + e * (4 - z)) / cube,
            ]
        )

    # Only small arguments need the contour, and theirs keeps well away from the origin.
    small = np.abs(linear) < 0.5
    weights = direct(np.where(small, 1, linear))
    weights[:, small] = sum(direct(linear[small] + point) for point in CONTOUR) / len(CONTOUR)
    return weights
