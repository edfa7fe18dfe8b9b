"""Exponential time differencing of fourth order (Cox and Matthews 2002).

The linear part is solved exactly, so stiffness does not limit the step. The weights come from
the contour integral of Kassam and Trefethen (2005), which avoids their cancellation near zero.
"""

import math

import numpy as np

from pdesift.dynamics.simulation.spectral import System

CONTOUR = np.exp(2j * np.pi * (np.arange(32) + 0.5) / 32)


def integrate(system: System, step: float) -> np.ndarray:
    """The states at the system's times; NaN from the time at which they diverge."""
    times, rest = system.times, system.rest
    substeps = math.ceil((times[1] - times[0]) / step * (1 - 1e-12))
    h = (times[1] - times[0]) / substeps
    whole, half = np.exp(h * system.linear), np.exp(h * system.linear / 2)
    q, first, middle, last = h * _weights(h * system.linear)

    states = np.full((len(times), *system.start.shape), np.nan, system.start.dtype)
    states[0] = system.start
    v = system.forward(system.start)
    for index in range(1, len(times)):
        for substep in range(substeps):
            t = times[index - 1] + substep * h
            carried, nv = half * v, rest(t, v)
            a = carried + q * nv
            na = rest(t + h / 2, a)
            nb = rest(t + h / 2, carried + q * na)
            nc = rest(t + h, half * a + q * (2 * nb - nv))
            v = whole * v + first * nv + middle * (na + nb) + last * nc
        if not np.isfinite(v).all():
            break
        states[index] = system.backward(v)
    return states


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
